import { once } from "node:events";
import { ApiClient } from "@/lib/api/client";
import type { WorkerConfig } from "@/server/jobs/local-workers";
import { Cluster } from "@/server/kafka/cluster";
import { createLogger } from "@/server/logger";
import { workerIdOf } from "@/server/runtime/local-members";
import { Worker } from "@/server/runtime/worker";
import { programOpener } from "./open-program";

// The entry of a worker that the console forks. It drains when told to, and when the console dies.
const stop = new AbortController();
for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"])
  process.on(event, () => stop.abort());

const [config] = (await once(process, "message")) as [WorkerConfig];
const id = workerIdOf(process.pid);
const log = createLogger(config.logLevel, config.logFile);
const cluster = new Cluster(config.kafka, { clientId: id });
const openProgram = programOpener(cluster, config.databaseUrl);

const api = new ApiClient(config.consoleUrl, config.token);
await new Worker({ id, console: api, cluster, openProgram, log }).run(stop.signal);
process.exit(0);
