import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startCrateDb } from "@/server/demo/cratedb";
import { removeDataFolder } from "@/server/demo/database-files";
import { startKafka } from "@/server/demo/kafka";
import { startPostgres } from "@/server/demo/postgres";

// Call these inside a test; what they make is removed when that test ends.

/** An empty data folder. Whatever is registered for clean-up later is cleaned up before it. */
export function ownDataDir() {
  const dataDir = mkdtempSync(join(tmpdir(), "weir-test-"));
  onTestFinished(() => removeDataFolder(dataDir));
  return dataDir;
}

/** `{ brokers, dataDir, stop, kill, restart }`; `properties` is as for `startKafka`. */
export const ownKafka = (properties) => ownServer(startKafka, { properties });

/** `{ url, adminUrl, httpUrl, dataDir, stop, kill, restart }`. Check `servers.cratedb.missing` first. */
export const ownCrateDb = () => ownServer(startCrateDb);

/** `{ url, adminUrl, dataDir, stop, kill, restart }` */
export const ownPostgres = () => ownServer(startPostgres);

async function ownServer(start, extraOptions = {}) {
  const options = { dataDir: ownDataDir(), report: () => {}, ...extraOptions };
  let starting = start(options);
  // Waits for a start in progress, so that a test which fails half way leaves no server.
  onTestFinished(() =>
    starting.then(
      (server) => server.kill(),
      () => {},
    ),
  );

  const handle = {
    ...(await starting),
    dataDir: options.dataDir,
    /** Stops the server if it still runs, and starts it on the same data and ports. */
    async restart() {
      starting = handle.stop().then(() => start(options));
      Object.assign(handle, await starting);
    },
  };
  return handle;
}
