import { join, resolve } from "node:path";
import { z } from "zod";
import { parseInput } from "@/lib/parse-input";
import { startStack } from "@/server/demo/stack";
import { refuseOpenHost } from "@/server/http/listen";
import { openStore } from "@/server/store/store";
import { type Invocation, say } from "./command";
import { serveConsole } from "./serve";

const DatabaseChoice = z.enum(["cratedb", "postgres"]).optional();

export async function demo(invocation: Invocation): Promise<void> {
  const { settings, flags, signal } = invocation;
  const database = parseInput(DatabaseChoice, flags.database, "--database");
  refuseOpenHost(settings.host);
  const dataDir = resolve(settings.dataDir ?? join(".weir", "demo"));
  // First, because its lock keeps a second demo from taking over this one's servers.
  const store = openStore(dataDir);

  const stack = await startStack({ dataDir, database, report: say, signal });
  try {
    const logFile = join(dataDir, "weir.log");
    say(`Kafka is at ${stack.brokers.join(", ")}. Data and logs are in ${dataDir}.`);
    const { brokers, databaseUrl, notice } = stack;
    await serveConsole(invocation, { store, kafka: { brokers }, databaseUrl, logFile, notice });
  } finally {
    await stack.stop();
  }
}
