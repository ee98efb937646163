import { z } from "zod";
import { JobSpec } from "./job-spec";
import { Offset } from "./topics";

export const JobState = z
  .enum(["starting", "running", "waiting", "pausing", "paused", "halted"])
  .describe("`waiting` retries by itself; `halted` needs a fix and then a resume.");
export type JobState = z.infer<typeof JobState>;

export const Counts = z.object({
  read: z.number().describe("Records read: the sum of the next four."),
  written: z.number().describe("Records that reached the table."),
  replaced: z
    .number()
    .default(0)
    .describe("Records that a later one of the same key replaced within a batch."),
  deadLetters: z.number(),
  skipped: z
    .number()
    .describe("Records that make no row: tombstones, headers, filtered or expired."),
  rows: z.number().default(0).describe("Rows sent to the table; a record can make several."),
});
export type Counts = z.infer<typeof Counts>;

export const Percentiles = z.object({ p50: z.number(), p95: z.number(), p99: z.number() });
export type Percentiles = z.infer<typeof Percentiles>;

export const JobPartition = z.object({
  topic: z.string(),
  partition: z.int(),
  position: Offset.nullable().describe("Null until the first commit."),
  end: Offset.nullable(),
  lag: z.number().nullable().describe("Offsets between position and end; null when unknown."),
  worker: z.string().nullable(),
});
export type JobPartition = z.infer<typeof JobPartition>;

export const Job = z
  .object({
    name: z.string(),
    state: JobState,
    reason: z.string().nullable().describe("Why it is waiting or halted, and what to do."),
    revision: z.int(),
    createdAt: z.number(),
    spec: JobSpec,
    topics: z.array(z.string()).describe("Those named, and those that match the pattern now."),
    table: z.string().describe("`schema.name`; as in the spec until the database has answered."),
    missingFields: z.array(z.string()).describe("Fields that records used to have and now lack."),
    rowsPerSecond: z.number().nullable().describe("Over the last 5 seconds."),
    batchLatencyMs: Percentiles.nullable().describe("Over the last minute; null with no batches."),
    lag: z.number().nullable().describe("Over all partitions; null when any is unknown."),
    counts: Counts.nullable().describe("As committed; null when Kafka cannot be read."),
    lastWriteAt: z.number().nullable(),
    partitions: z.array(JobPartition),
  })
  .meta({ id: "Job" });
export type Job = z.infer<typeof Job>;

export const JobEdit = z.strictObject({
  spec: JobSpec,
  revision: z.int().describe("The revision that was edited. A stale one is a conflict."),
});
export type JobEdit = z.infer<typeof JobEdit>;

const Series = z.array(z.number().nullable());

export const JobMetrics = z
  .object({
    times: z.array(z.number()).describe("Milliseconds since 1970, rising."),
    rowsPerSecond: Series,
    lag: Series,
    p50: Series,
    p95: Series,
    p99: Series,
  })
  .describe("The last 15 minutes. Latencies are in milliseconds; null is a gap.")
  .meta({ id: "JobMetrics" });
export type JobMetrics = z.infer<typeof JobMetrics>;
