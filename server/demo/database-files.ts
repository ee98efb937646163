import { existsSync } from "node:fs";
import {
  chown,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  realpath,
  rm,
  stat,
  symlink,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheFolder } from "./cache";
import { cacheDir } from "./cache-dir";
import { canReach, type SystemUser } from "./unprivileged";

const RELOCATED = "databases";
// Not at once: a data folder that seems deleted may only have been moved or unmounted.
const KEEP_UNCLAIMED_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * The folder that the database itself writes to: `files`, in its server folder. Where the
 * database's user cannot reach that, `files` is a link to a folder in the cache, so that a
 * deleted data folder still means a clean start.
 */
export async function databaseFiles(dir: string, user: SystemUser | undefined): Promise<string> {
  const link = join(dir, "files");
  if (!existsSync(link)) {
    // The link outlives its target when the cache is cleared.
    await rm(link, { force: true });
    if (!user || (await canReach(user, dir))) await mkdir(link, { mode: 0o700 });
    else await symlink(await mkdtemp(join(await cacheFolder(RELOCATED), "files-")), link);
  }

  const files = await realpath(link);
  if (user) await chown(files, user.uid, user.gid);
  if (await isRelocated(files)) {
    await writeFile(`${files}.link`, link);
    await removeUnclaimed(dirname(files));
  }
  return files;
}

/** Deletes a data folder whose servers have stopped, with any files kept outside it. */
export async function removeDataFolder(dataDir: string): Promise<void> {
  for (const name of existsSync(dataDir) ? await readdir(dataDir) : []) {
    const files = await targetOf(join(dataDir, name, "files"));
    if (files && (await isRelocated(files))) await removeRelocated(files);
  }
  await rm(dataDir, { recursive: true, force: true });
}

const targetOf = (path: string) => realpath(path).catch(() => null);

async function isRelocated(files: string): Promise<boolean> {
  return dirname(files) === (await targetOf(join(cacheDir(), RELOCATED)));
}

async function removeRelocated(files: string): Promise<void> {
  await rm(files, { recursive: true, force: true });
  await rm(`${files}.link`, { force: true });
}

async function removeUnclaimed(relocated: string): Promise<void> {
  const notes = (await readdir(relocated)).filter((name) => name.endsWith(".link"));
  for (const name of notes) {
    const note = join(relocated, name);
    const lastStart = await stat(note).catch(() => null);
    if (!lastStart || Date.now() - lastStart.mtimeMs < KEEP_UNCLAIMED_MS) continue;

    const files = note.slice(0, -".link".length);
    const link = await readFile(note, "utf8").catch(() => null);
    if (link !== null && (await targetOf(link)) !== files) await removeRelocated(files);
  }
}
