import { join, resolve } from "node:path";
import { z } from "zod";
import { WeirError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { startStack } from "@/server/demo/stack";
import { isLoopback } from "@/server/http/guard";
import { openStore } from "@/server/store/store";
import { type Invocation, say } from "./command";
import { serveConsole } from "./serve";

const DatabaseChoice = z.enum(["cratedb", "postgres"]).optional();

export async function demo(invocation: Invocation): Promise<void> {
  const { settings, flags, signal } = invocation;
  const database = parseInput(DatabaseChoice, flags.database, "--database");
  if (!isLoopback(settings.host)) {
    throw new WeirError(
      "invalid",
      `The demo and its servers listen only on loopback, not on ${settings.host}. Use 127.0.0.1, or weir serve for workers elsewhere.`,
    );
  }
  const dataDir = resolve(settings.dataDir ?? join(".weir", "demo"));
  // First, because its lock keeps a second demo from taking over this one's servers.
  const store = openStore(dataDir);

  const stack = await startStack({ dataDir, database, report: say, signal });
  try {
    const logFile = join(dataDir, "weir.log");
    say(`Kafka is at ${stack.brokers.join(", ")}. Data and logs are in ${dataDir}.`);
    const { brokers, databaseUrl, notice } = stack;
    await serveConsole(invocation, dataDir, {
      store,
      kafka: { brokers },
      databaseUrl,
      logFile,
      notice,
    });
  } finally {
    await stack.stop();
  }
}
