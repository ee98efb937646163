import { linkSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WeirError } from "@/lib/errors";
import { cacheFolder, shortHash } from "./cache";
import { endProcess, identify, isRunning, ProcessIdentity } from "./processes";
import { readSaved, save } from "./saved";
import type { StartOptions, Stoppable } from "./types";

export type ServerKind = {
  name: string;
  /** Its subfolder of the data folder. */
  folder: string;
  stopSignal: NodeJS.Signals;
  killSignal: NodeJS.Signals;
  /** Matches the line that it logs once it listens. */
  readyLine: RegExp;
};

export type ServerFolder = {
  kind: ServerKind;
  dir: string;
  /** Names the server's process while it runs. */
  processFile: string;
};

/**
 * Starts a server with its folder to itself: refuses while another Weir uses the folder, and
 * first stops the server that a killed Weir left in it.
 */
export async function startInFolder<Server extends Stoppable>(
  kind: ServerKind,
  { dataDir, report }: StartOptions,
  start: (folder: ServerFolder) => Promise<Server>,
): Promise<Server> {
  mkdirSync(join(dataDir, kind.folder), { recursive: true });
  const dir = realpathSync(join(dataDir, kind.folder));
  // In the cache, so that a leftover is found even after its data folder was deleted.
  const records = join(await cacheFolder("running"), shortHash(dir));
  const processFile = `${records}.server.json`;
  const release = claim(`${records}.owner.json`, dataDir);

  try {
    const leftover = readSaved(processFile, ProcessIdentity);
    if (leftover && isRunning(leftover)) {
      report(`Stopping the ${kind.name} that an earlier run left behind`);
      await endProcess(leftover, kind.stopSignal);
    }
    const server = await start({ kind, dir, processFile });
    return {
      ...server,
      stop: () => server.stop().finally(release),
      kill: () => server.kill().finally(release),
    };
  } catch (error) {
    release();
    throw error;
  }
}

function claim(ownerFile: string, dataDir: string): () => void {
  const owner = readSaved(ownerFile, ProcessIdentity);
  if (owner && !isRunning(owner)) rmSync(ownerFile, { force: true });

  const draft = `${ownerFile}.${process.pid}.claim`;
  save(draft, identify(process.pid));
  try {
    // Unlike a rename, a link fails when the file exists.
    linkSync(draft, ownerFile);
  } catch (cause) {
    const rival = readSaved(ownerFile, ProcessIdentity);
    if (!rival) throw cause;
    throw new WeirError(
      "conflict",
      `Another Weir (process ${rival.pid}) is using ${dataDir}. Stop it, or use another data folder.`,
    );
  } finally {
    rmSync(draft);
  }

  let held = true;
  return () => {
    if (held) rmSync(ownerFile, { force: true });
    held = false;
  };
}
