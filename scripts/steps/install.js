import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireSupportedNode } from "../../bin/node-version.js";
import { readJson, root, run } from "./run.js";

// npm's own record of what it installed, written when an install completes.
const INSTALLED = "node_modules/.package-lock.json";

/** Runs `npm ci`, unless node_modules already holds what the lock file names. */
export async function install() {
  requireSupportedNode();
  if (isInstalled()) return;

  console.error("Installing packages");
  const code = await run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    // The caller builds next, with its own progress lines.
    env: { SKIP_PREPARE: "1" },
    quiet: true,
    shell: process.platform === "win32",
  });
  if (code !== 0) throw new Error("Installing packages failed; npm's reason is above.");
}

function isInstalled() {
  if (!existsSync(join(root, INSTALLED))) return false;
  const installed = readJson(INSTALLED).packages;
  return Object.entries(readJson("package-lock.json").packages).every(([path, wanted]) => {
    // Optional packages are mostly other platforms' binaries.
    if (path === "" || wanted.optional || wanted.devOptional) return true;
    return installed[path]?.version === wanted.version && existsSync(join(root, path));
  });
}
