import { mkdtempSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { startCrateDb } from "@/server/demo/cratedb";
import { removeDataFolder } from "@/server/demo/database-files";
import { startKafka } from "@/server/demo/kafka";
import { pythonWithKafka } from "@/test/support/python";
import { measureFootprint } from "./footprint";
import { measureLatency } from "./latency";
import { Rig, type Servers } from "./rig";
import { measureThroughput } from "./throughput";

const MEASUREMENTS = new Map([
  ["throughput", measureThroughput],
  ["latency", measureLatency],
  ["footprint", measureFootprint],
]);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...MEASUREMENTS.keys()];
const chosen = names.map((name) => {
  const measure = MEASUREMENTS.get(name);
  if (!measure)
    throw new Error(`There is no "${name}". Choose from: ${[...MEASUREMENTS.keys()].join(", ")}.`);
  return measure;
});
const found = await pythonWithKafka();
if ("missing" in found) throw new Error(`The peer cannot run: ${found.missing}`);

const dataDir = mkdtempSync(join(tmpdir(), "weir-bench-"));
const started: { kill(): Promise<void> }[] = [];

async function startServers(): Promise<Servers> {
  const kafka = await startKafka({ dataDir, report: console.log });
  started.push(kafka);
  const cratedb = await startCrateDb({ dataDir, report: console.log, trustsHttp: true });
  started.push(cratedb);
  return { kafka, cratedb };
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
  console.log(
    `\n${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}, CrateDB ${version}`,
  );
  for (const measure of chosen) await measure(rig);
  await rig.close();
} finally {
  await cleanUp();
}
