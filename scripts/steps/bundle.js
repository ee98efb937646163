import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

/** Bundles Weir's own TypeScript for Node. Packages stay in node_modules. */
export async function bundle(entryPoints, outdir) {
  // Imported late: these scripts start before anything is installed.
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    packages: "external",
    // Keeps dynamic imports lazy, so that a worker never loads the console.
    splitting: true,
    sourcemap: true,
    logLevel: "warning",
  }).catch(() => {
    throw new Error("Bundling failed; esbuild's reason is above.");
  });
}

/** Bundles one development-only file, and returns the path of the result. */
export async function bundleToCache(name, source) {
  const outdir = join(root, "node_modules", ".cache", "weir", name);
  await bundle({ [name]: source }, outdir);
  // Node does not look above node_modules to learn that these files are ES modules.
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
  return join(outdir, `${name}.js`);
}
