import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { root, runTool } from "./run.js";

const SOURCE_FOLDERS = ["app", "components", "lib", "public", "scripts", "server"];
const SETTINGS_FILE = /^(package(-lock)?\.json|tsconfig\.json|(next|postcss)\.config\..+)$/;

/** Builds dist/ and .next/, each only when a source has changed since it was last built. */
export async function build({ serverOnly = false, force = false } = {}) {
  const fingerprint = fingerprintOfSources();

  async function buildFolder(folder, message, make) {
    const stamp = join(root, folder, "sources.sha256");
    if (!force && existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint) return;
    console.error(message);
    rmSync(stamp, { force: true });
    await make();
    writeFileSync(stamp, fingerprint);
  }

  await buildFolder("dist", "Building the server", buildServer);
  if (!serverOnly) await buildFolder(".next", "Building the console", buildConsole);
}

async function buildServer() {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  await bundle(
    { cli: "server/cli/main.ts", "worker-process": "server/cli/worker-process.ts" },
    "dist",
  );
}

async function buildConsole() {
  const code = await runTool("next", ["build"], { env: { NODE_ENV: "production" }, quiet: true });
  if (code !== 0) throw new Error("Building the console failed; Next's reason is above.");
}

/** By content, because git and npm do not keep modification times. */
function fingerprintOfSources() {
  const settings = readdirSync(root).filter((name) => SETTINGS_FILE.test(name));
  const hash = createHash("sha256");
  for (const path of [...settings, ...SOURCE_FOLDERS.flatMap(sourcesIn)].sort()) {
    hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

function sourcesIn(folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => !path.endsWith(".test.ts"))
    .filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile());
}
