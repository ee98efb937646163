import { mkdtempSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startCrateDb } from "@/server/demo/cratedb";
import { removeDataFolder } from "@/server/demo/database-files";
import { startKafka } from "@/server/demo/kafka";
import { startPostgres } from "@/server/demo/postgres";
import type { Stoppable } from "@/server/demo/types";
import { pythonWithKafka } from "@/test/support/python";
import { childrenOf } from "./cpu";
import { measureFootprint } from "./footprint";
import { measureLatency } from "./latency";
import { measureWorkload } from "./measure-workload";
import { Rig, type Servers } from "./rig";
import { measureThroughput } from "./throughput";
import { WORKLOADS } from "./workloads";

const PSYCOPG = "psycopg[binary]==3.3.11";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" } },
});
const scale = Number(values.scale);
if (!(scale > 0))
  throw new Error("--scale multiplies the workloads' sizes; give a number such as 0.1.");

const MEASUREMENTS = new Map([
  ["throughput", measureThroughput],
  ["latency", measureLatency],
  ["footprint", measureFootprint],
]);
for (const [name, workload] of Object.entries(WORKLOADS)) {
  MEASUREMENTS.set(name, (rig) => measureWorkload(rig, workload, scale));
}

const names = positionals.length > 0 ? positionals : [...MEASUREMENTS.keys()];
const chosen = names
  .flatMap((name) => (name === "workloads" ? Object.keys(WORKLOADS) : name))
  .map((name) => {
    const measure = MEASUREMENTS.get(name);
    if (measure) return measure;
    const choices = [...MEASUREMENTS.keys(), "workloads"].join(", ");
    throw new Error(`There is no "${name}". Choose from: ${choices}.`);
  });
const found = await pythonWithKafka([PSYCOPG]);
if ("missing" in found) throw new Error(`The peer cannot run: ${found.missing}`);

const dataDir = mkdtempSync(join(tmpdir(), "weir-bench-"));
const started: Stoppable[] = [];

async function start<Server extends Stoppable>(launch: () => Promise<Server>) {
  const others = childrenOf(process.pid);
  const server = await launch();
  started.push(server);
  return { ...server, pids: childrenOf(process.pid).filter((pid) => !others.includes(pid)) };
}

async function startServers(): Promise<Servers> {
  const options = { dataDir, report: console.log };
  return {
    kafka: await start(() => startKafka(options)),
    cratedb: await start(() => startCrateDb({ ...options, trustsHttp: true })),
    postgres: await start(() => startPostgres(options)),
  };
}

async function cleanUp(): Promise<void> {
  await Promise.all(started.map((server) => server.kill()));
  await removeDataFolder(dataDir);
}
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => cleanUp().then(() => process.exit(130)));

try {
  const rig = new Rig(await startServers(), found.python, dataDir);
  const { version } = await rig.database.server();
  const postgres = await rig.postgres.server();
  console.log(
    `\n${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}, CrateDB ${version}, PostgreSQL ${postgres.version}`,
  );
  for (const measure of chosen) await measure(rig);
  await rig.close();
} finally {
  await cleanUp();
}
