import { cp, realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { WeirError } from "@/lib/errors";
import { cached, shortHash } from "./cache";
import { runsAsRoot } from "./cache-dir";
import { runCommand, succeeds } from "./run-command";

export type SystemUser = { uid: number; gid: number };

/** Both databases refuse to run as root, so root runs them as `nobody`. Others run their own. */
export async function databaseUser(): Promise<SystemUser | undefined> {
  if (!runsAsRoot()) return undefined;
  // macOS prints nobody's id, -2, unsigned; Node accepts only the signed form.
  const idOf = async (flag: string) => Number(await runCommand("id", [flag, "nobody"])) | 0;
  try {
    return { uid: await idOf("-u"), gid: await idOf("-g") };
  } catch (cause) {
    throw new WeirError(
      "unavailable",
      "The database cannot run as root, and there is no user `nobody`. Run Weir as an ordinary user.",
      { cause },
    );
  }
}

/** Whether the user may enter this folder or run this program, through every folder above it. */
export function canReach(user: SystemUser, path: string): Promise<boolean> {
  return succeeds("test", ["-x", path], user);
}

/** For files in the user's own folders, where root could be led astray by a link. */
export async function writeFileAs(user: SystemUser | undefined, file: string, text: string) {
  await runCommand("mkdir", ["-p", dirname(file)], user);
  await runCommand("tee", [file], { ...user, input: text });
}

/** `home`, or a copy of it in the cache when the user cannot run its `program` where it is. */
export async function reachableHome(
  home: string,
  program: string,
  user: SystemUser | undefined,
): Promise<string> {
  const original = await realpath(home);
  if (!user || (await canReach(user, join(original, program)))) return original;

  const { size, mtimeMs } = await stat(join(original, program));
  return cached(`copy-${shortHash(`${original} ${size} ${mtimeMs}`)}`, (copy) =>
    cp(original, copy, { recursive: true, verbatimSymlinks: true }),
  );
}
