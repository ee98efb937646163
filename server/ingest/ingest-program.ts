import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Database } from "@/server/database/database";
import { refreshTable } from "@/server/database/ddl";
import { displayName, type TableId } from "@/server/database/table";
import type { Cluster } from "@/server/kafka/cluster";
import type { Logger } from "@/server/logger";
import type { Plan, Program } from "@/server/runtime/program";
import { survey } from "./documents";
import { findGeneration } from "./generation";
import { type IngestJob, IngestTask } from "./ingest-task";
import { sampleTopics } from "./sample";
import { TableDestination } from "./table-destination";

export interface IngestEnvironment {
  cluster: Cluster;
  database: Database;
  log: Logger;
}

export function planOf({ name, source }: JobSpec, table: TableId): Plan {
  return {
    job: name,
    owner: displayName(table),
    stages: [...new Set(source.topics)].map((topic) => [topic]),
    start:
      source.start === "earliest" || source.start === "latest"
        ? source.start
        : Date.parse(source.start),
    delivery: "idempotent",
  };
}

/** The program takes over `database`, and closes it. */
export async function openIngest(
  spec: JobSpec,
  { cluster, database, log }: IngestEnvironment,
): Promise<Program> {
  const { dialect } = await database.server();
  const table = await database.resolve(spec.destination.table);
  const destination = new TableDestination(database, dialect, table, spec.destination, log);
  const job = ingestJob(spec, destination, cluster, database);
  return {
    plan: planOf(spec, table),
    async openTask(context) {
      // A new table would hold only the records from here on, and look complete.
      if (!(await destination.current()) && context.counts.written > 0) throw destination.gone();
      return new IngestTask(job, context);
    },
    async finish() {
      if (await destination.current()) await refreshTable(database, table);
    },
    close: () => database.close(),
  };
}

function ingestJob(
  spec: JobSpec,
  destination: TableDestination,
  cluster: Cluster,
  database: Database,
): IngestJob {
  const generations = new Map<string, Promise<number>>();
  return {
    spec,
    destination,
    async createTable(records) {
      const sample = await sampleTopics(cluster, spec.source.topics);
      return destination.settle(survey([...sample, ...records], spec.destination.ignore));
    },
    generationOf(topic, table) {
      const found = generations.get(topic) ?? findGeneration(cluster, database, table, topic);
      generations.set(topic, found);
      found.catch(() => generations.delete(topic));
      return found;
    },
  };
}
