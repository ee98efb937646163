import { resolve } from "node:path";
import { type ConsoleOptions, startConsole } from "@/server/http/start-console";
import { openStore } from "@/server/store/store";
import { whenAborted } from "@/server/waiting";
import { type Invocation, say } from "./command";
import { kafkaSettingsOf } from "./settings";

const DEFAULT_PORT = 3000;

export async function serve(invocation: Invocation): Promise<void> {
  const { settings } = invocation;
  const kafka = kafkaSettingsOf(settings);
  const store = openStore(resolve(settings.dataDir ?? ".weir"));
  await serveConsole(invocation, {
    store,
    kafka,
    databaseUrl: settings.databaseUrl,
    logFile: undefined,
    notice: null,
  });
}

/** Runs the console until the signal aborts. It starts even if a connection fails, and says so. */
export async function serveConsole(
  { settings, signal }: Invocation,
  options: Pick<ConsoleOptions, "store" | "kafka" | "databaseUrl" | "logFile" | "notice">,
): Promise<void> {
  const { host, port, workers, logLevel } = settings;
  const listening = { host, port: port ?? DEFAULT_PORT, stepOverBusyPorts: port === undefined };
  const running = await startConsole({ ...options, ...listening, workers, logLevel });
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
