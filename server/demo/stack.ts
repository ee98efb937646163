import { join } from "node:path";
import { z } from "zod";
import { WeirError } from "@/lib/errors";
import { startCrateDb } from "./cratedb";
import { findCrateDb } from "./find-cratedb";
import { startKafka } from "./kafka";
import { startPostgres } from "./postgres";
import { readSaved, save } from "./saved";
import { startTogether } from "./start-together";
import type { StartOptions } from "./types";

const Choice = z.object({
  database: z.enum(["cratedb", "postgres"]),
  notice: z.string().nullable(),
});
type Choice = z.infer<typeof Choice>;

export type StackOptions = StartOptions & { database?: Choice["database"] };

export type LocalStack = {
  brokers: string[];
  databaseUrl: string;
  /** Why the database is PostgreSQL although nobody asked for it. */
  notice: string | null;
  stop: () => Promise<void>;
};

/** Kafka and a database. After a failure or an abort, neither is left running. */
export async function startStack(options: StackOptions): Promise<LocalStack> {
  if (process.platform === "win32") {
    throw new WeirError(
      "invalid",
      "The local Kafka and database need Linux or macOS. Run Weir in WSL, or use `weir serve` with your own servers.",
    );
  }
  const choiceFile = join(options.dataDir, "stack.json");
  const earlier = earlierChoice(choiceFile, options);

  async function startDatabase(signal: AbortSignal) {
    const choice = earlier ?? (await chooseDatabase({ ...options, signal }));
    const start = choice.database === "cratedb" ? startCrateDb : startPostgres;
    return { ...(await start({ ...options, signal })), choice };
  }
  const [kafka, database] = await startTogether(
    [(signal) => startKafka({ ...options, signal }), startDatabase],
    options.signal,
  );
  async function stop(): Promise<void> {
    await Promise.all([kafka.stop(), database.stop()]);
  }

  try {
    // Only now, so that a database that never started does not bind the folder.
    save(choiceFile, database.choice);
  } catch (error) {
    await stop();
    throw error;
  }
  const notice = options.database ? null : database.choice.notice;
  return { brokers: kafka.brokers, databaseUrl: database.url, notice, stop };
}

/** Jobs' positions describe one database's tables, so a data folder cannot change databases. */
function earlierChoice(file: string, { database, dataDir }: StackOptions): Choice | null {
  const earlier = readSaved(file, Choice);
  if (earlier && database && earlier.database !== database) {
    throw new WeirError(
      "conflict",
      `The data folder ${dataDir} was set up with ${earlier.database}, not ${database}. Leave out --database, or use a new data folder.`,
    );
  }
  return earlier;
}

async function chooseDatabase(options: StackOptions): Promise<Choice> {
  if (options.database) return { database: options.database, notice: null };

  const found = await findCrateDb(options);
  if ("home" in found) return { database: "cratedb", notice: null };
  options.report(found.missing);
  return {
    database: "postgres",
    notice:
      "This demo runs on PostgreSQL because CrateDB could not be downloaded; for CrateDB, start with a new data folder once it can be, or with CRATEDB_HOME set.",
  };
}
