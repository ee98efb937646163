import { join } from "node:path";
import { Database, noDatabase } from "@/server/database/database";
import { superviseWorker, type WorkerConfig } from "@/server/jobs/local-workers";
import { watchJobs } from "@/server/jobs/watch-jobs";
import { WorkerBoard } from "@/server/jobs/worker-board";
import { Cluster } from "@/server/kafka/cluster";
import { Producer } from "@/server/kafka/producer";
import { createLogger } from "@/server/logger";
import { PACKAGE_ROOT } from "@/server/package-info";
import { JobStore } from "@/server/store/job-store";
import type { Store } from "@/server/store/store";
import { TimelineStore } from "@/server/store/timeline-store";
import { sleep } from "@/server/waiting";
import { type Listening, type ListenOptions, listen } from "./listen";
import { publishServices } from "./service-access";
import { type ConsoleContext, createServices, type Services } from "./services";

export interface ConsoleOptions extends ListenOptions, Omit<WorkerConfig, "consoleUrl"> {
  store: Store;
  workers: number;
  notice: string | null;
}

export interface RunningConsole extends Omit<Listening, "close"> {
  services: Services;
  /** Drains the workers first. */
  stop(): Promise<void>;
}

const FIRST_WORKER_WAIT_MS = 5000;

export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const { kafka, databaseUrl, logLevel, logFile } = options;
  const context = contextOf(options);
  const services = createServices(context);
  publishServices(services);
  const { url, openAt, close } = await listen(options);

  const { board, log } = context;
  const stopping = new AbortController();
  const config = {
    consoleUrl: url,
    token: context.workerToken,
    kafka,
    databaseUrl,
    logLevel,
    logFile,
  };
  const supervision = {
    program: join(PACKAGE_ROOT, "dist", "worker-process.js"),
    config,
    board,
    log,
  };
  const workers = Array.from({ length: options.workers }, () =>
    superviseWorker(supervision, stopping.signal),
  );
  void watchJobs(context, stopping.signal);

  // Until a worker has reported, every job would look as if it had none.
  const deadline = performance.now() + FIRST_WORKER_WAIT_MS;
  while (workers.length > 0 && board.liveWorkers().length === 0 && performance.now() < deadline)
    await sleep(25);
  log.info({ url }, "console started");

  async function stop() {
    stopping.abort();
    await Promise.all(workers);
    close();
    log.info("console stopped");
  }
  return { url, openAt, services, stop };
}

function contextOf({
  kafka,
  databaseUrl,
  logLevel,
  logFile,
  notice,
  store,
  token,
}: ConsoleOptions): ConsoleContext {
  const log = createLogger(logLevel, logFile);
  const cluster = new Cluster(kafka, { clientId: "weir-console" });
  const jobStore = new JobStore(store);
  const timeline = new TimelineStore(store);
  const connect = () => {
    const database = databaseUrl === undefined ? undefined : new Database(databaseUrl);
    return () => {
      if (!database) throw noDatabase();
      return database;
    };
  };
  return {
    log,
    cluster,
    producer: new Producer(cluster),
    database: connect(),
    sqlDatabase: connect(),
    store: jobStore,
    sqliteStore: store,
    timeline,
    board: new WorkerBoard(jobStore, timeline, log),
    workerToken: token,
    brokers: kafka.brokers,
    notice,
  };
}
