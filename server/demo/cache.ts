import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, WeirError } from "@/lib/errors";
import { cacheDir, runsAsRoot } from "./cache-dir";
import { runCommand } from "./run-command";

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** A short, stable file name for a path or any other text. */
export const shortHash = (text: string) =>
  createHash("sha256").update(text).digest("hex").slice(0, 16);

/** Creates a folder of the cache that other users may pass through, whatever the umask. */
export async function cacheFolder(name: string): Promise<string> {
  const folder = join(cacheDir(), name);
  try {
    await mkdir(folder, { recursive: true });
    if (runsAsRoot()) await Promise.all([chmod(cacheDir(), 0o755), chmod(folder, 0o755)]);
    return folder;
  } catch (cause) {
    throw new WeirError(
      "unavailable",
      `Cannot use the cache folder ${cacheDir()} (${messageOf(cause)}). Make it writable.`,
      { cause },
    );
  }
}

/**
 * The cache entry called `name`, which `fill` makes when it is missing. An entry appears by one
 * rename, so it is whole or absent, and two processes may make it at the same time.
 */
export async function cached(name: string, fill: (dir: string) => Promise<void>): Promise<string> {
  const entry = join(cacheDir(), name);
  if (existsSync(entry)) return entry;

  const unfinished = await cacheFolder("unfinished");
  await removeAbandoned(unfinished);
  const draft = await mkdtemp(join(unfinished, `${name}-`));
  try {
    await fill(draft);
    if (runsAsRoot()) await runCommand("chmod", ["-R", "a+rX,go-w", draft]);
    await rename(draft, entry);
  } catch (error) {
    const anotherProcessMadeIt = existsSync(entry);
    if (!anotherProcessMadeIt) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true, maxRetries: 3 });
  }
  return entry;
}

/** A process that is killed half way cannot remove its own draft. */
async function removeAbandoned(unfinished: string): Promise<void> {
  for (const name of await readdir(unfinished)) {
    const draft = join(unfinished, name);
    const stats = await stat(draft).catch(() => null);
    if (stats && Date.now() - stats.ctimeMs > ABANDONED_AFTER_MS) {
      await rm(draft, { recursive: true, force: true });
    }
  }
}
