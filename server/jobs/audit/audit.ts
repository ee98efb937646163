import type { RowOrigin } from "@/lib/schemas/audit";
import type { StoredRow } from "@/server/database/read-rows";
import type { Column, Row } from "@/server/database/table";
import { DELETED_COLUMN } from "@/server/ingest/mapping/column-names";
import { openPipeline, type Pipeline, type Source } from "@/server/ingest/pipeline";
import type { JobContext } from "@/server/jobs/job-context";
import type { KafkaRecord } from "@/server/kafka/types";
import type { DeadLetterIndex } from "@/server/store/dead-letter-index";
import type { StoredJob } from "@/server/store/job-store";
import { AuditedTable } from "./audited-table";

/** A job at one revision, with its mapping and its table. */
export interface Audit {
  context: JobContext;
  job: StoredJob;
  pipeline: Pipeline;
  table: AuditedTable;
  /** A tombstone deletes its row outright, leaving no sign of which record did it. */
  deletesOutright: boolean;
}

export async function openAudit(context: JobContext, name: string): Promise<Audit> {
  const job = context.store.get(name);
  const database = context.database();
  const pipeline = await openPipeline(job.spec, {
    cluster: context.cluster,
    database,
    note: (event) => context.timeline.add(name, event),
  });
  const { table, key } = await pipeline.target();
  const hasFlag = table.columns.some((column) => column.name === DELETED_COLUMN);
  return {
    context,
    job,
    pipeline,
    table: new AuditedTable(database, table, key),
    deletesOutright: job.spec.source.tombstones === "delete" && !hasFlag,
  };
}

/** A row that is past retention may stay until its whole partition is, and is no fault. */
export async function withoutRetention(audit: Audit): Promise<Audit> {
  const { context, job } = audit;
  if (job.spec.destination.retentionDays === undefined) return audit;
  const spec = { ...job.spec, destination: { ...job.spec.destination, retentionDays: undefined } };
  const environment = { cluster: context.cluster, database: context.database() };
  return { ...audit, pipeline: await openPipeline(spec, environment) };
}

export interface ExpectedRow {
  identity: string;
  /** Without the columns that the job leaves alone. */
  values: StoredRow;
  /** The record deletes the row of this key. */
  isDeletion: boolean;
}

/** What the job's mapping makes of one record. */
export interface Expectation {
  record: KafkaRecord;
  source: Source;
  columns: Column[];
  rows: ExpectedRow[];
  /** Why it would be a dead letter. */
  refusal: string | null;
}

export async function expectationsOf(
  { pipeline, table }: Audit,
  records: KafkaRecord[],
  { topic, partition, generation }: Source,
): Promise<Expectation[]> {
  const source = { topic, partition, generation };
  const mapped = await pipeline.map(records, source);
  const written = mapped.table.columns
    .map((column, index) => ({ column, index }))
    .filter(({ column }) => column.generatedFrom === null);
  const columns = written.map(({ column }) => column);

  const byOffset = new Map<number, Expectation>(
    records.map((record) => [record.offset, { record, source, columns, rows: [], refusal: null }]),
  );
  const add = (row: Row, record: KafkaRecord | undefined, isDeletion: boolean) => {
    const values: StoredRow = new Map();
    for (const { column, index } of written) {
      if (row[index] !== undefined || !column.hasDefault)
        values.set(column.name, row[index] ?? null);
    }
    const identity = table.identityOf(values);
    byOffset.get(record?.offset ?? -1)?.rows.push({ identity, values, isDeletion });
  };
  for (const [index, row] of mapped.rows.entries()) add(row, mapped.sources[index], false);
  for (const [index, row] of mapped.deletes.entries()) add(row, mapped.deleteSources[index], true);
  for (const { record, reason } of mapped.bad) {
    const expectation = byOffset.get(record.offset);
    if (expectation) expectation.refusal = reason;
  }

  const expectations = [...byOffset.values()];
  for (const one of expectations) {
    // Of a record's rows with one key, the table keeps the last.
    if (one.rows.length > 1 && table.keyColumns.length > 0)
      one.rows = [...new Map(one.rows.map((row) => [row.identity, row])).values()];
  }
  return expectations;
}

export const isDeadLetter = (letters: DeadLetterIndex, letter: RowOrigin) =>
  letters.count({ letter }) > 0;
