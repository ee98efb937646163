import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCrateDb } from "@/server/demo/cratedb";
import { removeDataFolder } from "@/server/demo/database-files";
import { findCrateDb } from "@/server/demo/find-cratedb";
import { startKafka } from "@/server/demo/kafka";
import { startPostgres } from "@/server/demo/postgres";
import { startTogether } from "@/server/demo/start-together";

const report = (message) => console.log(message);

/** Provides the servers that servers.ts describes. TEST_SERVERS names a file of running ones. */
export default async function setup(project) {
  if (process.env.TEST_SERVERS) {
    project.provide("servers", JSON.parse(await readFile(process.env.TEST_SERVERS, "utf8")));
    return;
  }

  const dataDir = await mkdtemp(join(tmpdir(), "weir-test-"));
  const starts = [startKafka, startCrateDbIfAny, startPostgres].map(
    (start) => (signal) => start({ dataDir, report, signal }),
  );
  const started = await startTogether(starts).catch((error) => {
    report(`The servers' logs are kept in ${dataDir}`);
    throw error;
  });

  const [kafka, cratedb, postgres] = started.map(({ stop, kill, ...addresses }) => addresses);
  project.provide("servers", { kafka, cratedb, postgres });

  return async () => {
    // Killed, because the data is thrown away and a clean stop first flushes all of it.
    await Promise.all(started.map((server) => server.kill()));
    await removeDataFolder(dataDir);
  };
}

async function startCrateDbIfAny(options) {
  const { missing } = await findCrateDb(options);
  if (!missing) return startCrateDb(options);

  report(`Tests that need CrateDB are skipped: ${missing}`);
  const nothingToEnd = async () => {};
  return { missing, stop: nothingToEnd, kill: nothingToEnd };
}
