import { exportJob } from "@/lib/job-files/export-job";
import type { FileFormat, RollBack } from "@/lib/schemas/job-files";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { JobEdit } from "@/lib/schemas/jobs";
import type { NewRecords, PrintQuery } from "@/lib/schemas/records";
import type { SqlRequest } from "@/lib/schemas/sql";
import type { NewTopic } from "@/lib/schemas/topics";
import type { Database } from "@/server/database/database";
import { listTables } from "@/server/database/list-tables";
import { runStatement } from "@/server/database/run-statement";
import { applyJob, planJob } from "@/server/jobs/apply-job";
import { auditOperations } from "@/server/jobs/audit/operations";
import { createJob, deleteJob, editJob, pauseJob, resumeJob } from "@/server/jobs/change-job";
import { describeJob, listJobs } from "@/server/jobs/describe-job";
import type { JobContext } from "@/server/jobs/job-context";
import { repairOperations } from "@/server/jobs/repair/operations";
import { listRevisions, rollBackJob } from "@/server/jobs/revisions";
import { readSetup } from "@/server/jobs/setup";
import { deleteTopic } from "@/server/kafka/admin";
import type { Producer } from "@/server/kafka/producer";
import { createTable } from "@/server/tables/create-table";
import { previewJob } from "@/server/tables/preview-job";
import { addTopic } from "@/server/topics/create-topic";
import { describeTopic } from "@/server/topics/describe-topic";
import { listTopics } from "@/server/topics/list-topics";
import { printRecords } from "@/server/topics/print-records";
import { produceRecords } from "@/server/topics/produce-records";
import { readStatus, type StatusContext } from "./status";

export interface ConsoleContext extends JobContext, StatusContext {
  producer: Producer;
  /** Apart from `database`, so that users' slow statements cannot hold up the pages. */
  sqlDatabase(): Database;
  workerToken: string;
}

export type Services = ReturnType<typeof createServices>;

/** Every operation, bound to the console's connections, for the route handlers to call. */
export function createServices(context: ConsoleContext) {
  const { cluster, producer, database, sqlDatabase, store, board, timeline } = context;
  return {
    log: context.log,
    workerToken: context.workerToken,
    workers: board,
    setup: () => readSetup(cluster, database()),
    status: () => readStatus(context),
    topics: {
      list: () => listTopics(cluster),
      describe: (name: string) => describeTopic(cluster, name),
      create: (topic: NewTopic) => addTopic(cluster, topic),
      delete: (name: string) => deleteTopic(cluster, name),
      print: (name: string, query: PrintQuery, signal: AbortSignal) =>
        printRecords(cluster, name, query, signal),
      produce: (name: string, records: NewRecords) => produceRecords(producer, name, records),
    },
    tables: {
      list: () => listTables(database()),
      preview: (spec: JobSpec) => previewJob(spec, { cluster, database: database() }),
      create: (ddl: string) => createTable(database(), ddl),
      runSql: (request: SqlRequest, signal: AbortSignal) =>
        runStatement(sqlDatabase(), request, signal),
    },
    jobs: {
      list: () => listJobs(context),
      describe: (name: string) => describeJob(context, name),
      create: (spec: JobSpec) => createJob(context, spec),
      edit: (name: string, edit: JobEdit) => editJob(context, name, edit),
      pause: (name: string) => pauseJob(context, name),
      resume: (name: string) => resumeJob(context, name),
      delete: (name: string) => deleteJob(context, name),
      metrics: (name: string) => board.historyOf(store.get(name).spec.name).metrics(),
      timeline: (name: string) => timeline.list(store.get(name).spec.name),
      revisions: (name: string) => listRevisions(context, name),
      rollBack: (name: string, request: RollBack) => rollBackJob(context, name, request),
      export: (name: string, format: FileFormat) => exportJob(store.get(name).spec, format),
      plan: (spec: JobSpec) => planJob(context, spec),
      apply: (name: string, edit: JobEdit) => applyJob(context, name, edit),
    },
    repair: repairOperations(context),
    audit: auditOperations(context),
  };
}
