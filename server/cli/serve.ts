import { resolve } from "node:path";
import { type ConsoleOptions, startConsole } from "@/server/http/start-console";
import { openStore } from "@/server/store/store";
import { whenAborted } from "@/server/waiting";
import { type Invocation, say } from "./command";
import { DEFAULT_PORT, kafkaSettingsOf } from "./settings";
import { keptWorkerToken, tokenFileIn } from "./worker-token";

export async function serve(invocation: Invocation): Promise<void> {
  const { settings } = invocation;
  const kafka = kafkaSettingsOf(settings);
  const dataDir = resolve(settings.dataDir ?? ".weir");
  await serveConsole(invocation, dataDir, {
    store: openStore(dataDir),
    kafka,
    databaseUrl: settings.databaseUrl,
    logFile: undefined,
    notice: null,
  });
}

/** Runs the console until the signal aborts. It starts even if a connection fails, and says so. */
export async function serveConsole(
  { settings, signal }: Invocation,
  dataDir: string,
  options: Pick<ConsoleOptions, "store" | "kafka" | "databaseUrl" | "logFile" | "notice">,
): Promise<void> {
  const { host, port, workers, logLevel } = settings;
  const listening = { host, port: port ?? DEFAULT_PORT, stepOverBusyPorts: port === undefined };
  const token = settings.workerToken ?? keptWorkerToken(dataDir);
  const running = await startConsole({ ...options, ...listening, workers, logLevel, token });
  if (running.openAt) {
    const where = settings.workerToken ? "WEIR_WORKER_TOKEN" : tokenFileIn(dataDir);
    say(`Workers elsewhere can join at ${running.openAt}, with the token in ${where}.`);
  }
  say(`\nWeir is ready at ${running.url}\n`);

  void running.services.status().then(({ kafka, database }) => {
    for (const problem of [kafka.problem, database.problem, options.notice])
      if (problem) say(problem);
  });
  await whenAborted(signal);
  say("Stopping: finishing the batches in flight.");
  await running.stop();
  options.store.close();
}
