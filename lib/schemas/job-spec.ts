import { z } from "zod";
import { JobSource, Transform } from "./job-source";

export const JobName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,99}$/,
    "A job's name has up to 100 letters, digits, dots, dashes or underscores, and starts with a letter or digit",
  );

export const TableName = z
  .string()
  .regex(
    /^([^\s\\/*?"<>|,#.]{1,63}\.)?[^\s\\/*?"<>|,#.]{1,63}$/,
    'A table is `name` or `schema.name`, each up to 63 characters, without spaces or \\ / * ? " < > | , #',
  );

export const EpochUnit = z.enum(["seconds", "milliseconds", "microseconds", "nanoseconds"]);
export type EpochUnit = z.infer<typeof EpochUnit>;

export const ColumnSpec = z.strictObject({
  name: z.string().min(1),
  field: z.string().describe("The record's field that fills this column."),
  type: z
    .enum(["text", "bigint", "double", "numeric", "boolean", "time", "json"])
    .optional()
    .describe("The type that the column gets when Weir creates it. Inferred when left out."),
  epochUnit: EpochUnit.optional().describe(
    "For a time column, the unit of numbers. Without it, each number's size decides.",
  ),
});
export type ColumnSpec = z.infer<typeof ColumnSpec>;

const TableDestination = z.strictObject({
  type: z.literal("table"),
  table: TableName.describe("`name` or `schema.name`. Created from a sample when missing."),
  key: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe(
      "Columns that identify a row. Default: the table's own key, else the record's origin.",
    ),
  columns: z
    .array(ColumnSpec)
    .optional()
    .describe("Which field fills which column. Other fields match columns by name."),
  ignore: z
    .array(z.string())
    .optional()
    .describe("Fields to leave out, and columns to leave alone."),
  newFields: z
    .enum(["add", "dead-letter", "ignore"])
    .default("add")
    .describe("What a field without a column does: add one, become a dead letter, or be left out."),
  eventTime: z
    .string()
    .nullable()
    .optional()
    .describe(
      "The time column for partitions and retention. Inferred when left out; null for none.",
    ),
  partitionBy: z
    .enum(["none", "day", "week", "month", "year"])
    .default("month")
    .describe("For a CrateDB table that Weir creates."),
  retentionDays: z
    .int()
    .min(1)
    .max(36_500)
    .optional()
    .describe("Remove rows whose event time is older; whole partitions where there are any."),
  acceptDuplicates: z
    .boolean()
    .default(false)
    .describe("Allow a table without a key, in which a replay stores rows twice."),
});

const Batch = z.strictObject({
  maxRecords: z
    .int()
    .min(1)
    .max(100_000)
    .default(10_000)
    .describe("The most records in one write. Batches reach this only under backlog."),
  maxWaitMs: z
    .int()
    .min(0)
    .max(60_000)
    .default(20)
    .describe("The longest that a record waits for its batch to fill."),
});

export const JobSpec = z
  .strictObject({
    name: JobName,
    kind: z.literal("ingest").default("ingest"),
    source: JobSource,
    transforms: z
      .array(Transform)
      .max(200)
      .optional()
      .describe("Applied in order to each row's fields."),
    destination: TableDestination,
    batch: Batch.prefault({}),
    maxRecordsPerSecond: z.int().min(1).optional().describe("A rate limit for the whole job."),
  })
  .meta({ id: "JobSpec" });
export type JobSpec = z.output<typeof JobSpec>;
export type JobSpecInput = z.input<typeof JobSpec>;

export const groupOfJob = (name: string) => `weir-${name}`;
export const deadLetterTopicOfJob = (name: string) => `weir.dead-letters.${name}`;
