import { z } from "zod";
import { RecordLine } from "./records";
import { Offset, TopicName } from "./topics";

const WholeNumber = z.coerce
  .number<number | string>()
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const AskedOffset = z.string().regex(/^\d{1,15}$/, "An offset is a whole number, written as text");
const Time = z.iso.datetime({ offset: true, error: "Use a time such as 2025-08-19T12:00:00Z" });

export const AuditRange = z.strictObject({
  topic: TopicName.optional().describe("Default: all of the job's topics."),
  partition: WholeNumber.optional().describe("Default: all partitions."),
  since: Time.optional().describe("Start at the first record with this time or a later one."),
  until: Time.optional().describe("Stop before the first record with this time or a later one."),
  firstOffset: AskedOffset.optional(),
  lastOffset: AskedOffset.optional().describe("This offset is included."),
});
export type AuditRange = z.output<typeof AuditRange>;
export type AuditRangeInput = z.input<typeof AuditRange>;

export const RowOrigin = z
  .object({ topic: z.string(), generation: z.int(), partition: z.int(), offset: Offset })
  .meta({ id: "RowOrigin" });
export type RowOrigin = z.infer<typeof RowOrigin>;

const Notes = z.array(z.string()).describe("What was left out, or cannot be told.");

export const Cell = z.object({
  column: z.string(),
  value: z.string().describe("As JSON, and cut when long."),
});
export type Cell = z.infer<typeof Cell>;

export const Difference = z.object({
  column: z.string().describe("With the path inside it, for a nested value."),
  expected: z.string(),
  stored: z.string(),
});
export type Difference = z.infer<typeof Difference>;

export const VerifyCounts = z.object({
  records: z.int().describe("Records accounted for: the sum of the next seven."),
  matches: z.int(),
  replaced: z.int(),
  deadLetters: z.int().describe("Each was found in the dead-letter topic."),
  skipped: z.int(),
  missing: z.int(),
  different: z.int(),
  undecided: z.int().describe("Unlike their row, which a later record may have replaced."),
  unexplainedRows: z.int().describe("Rows with an origin in the range that no record makes."),
  compactedRows: z.int().describe("Rows at whose origin Kafka has no record, as after compaction."),
});
export type VerifyCounts = z.infer<typeof VerifyCounts>;

export const Finding = z.object({
  type: z.literal("finding"),
  kind: z.enum(["missing", "different", "unexplained"]),
  origin: RowOrigin,
  message: z.string(),
  key: z.array(Cell),
  differences: z.array(Difference),
});
export type Finding = z.infer<typeof Finding>;

const Progress = z.object({
  counts: VerifyCounts,
  offsetsRead: z.int(),
  offsets: z.int().describe("The span of the range. There may be fewer records."),
  notes: Notes,
});

export const VerifyLine = z
  .discriminatedUnion("type", [
    Finding,
    Progress.extend({ type: z.literal("progress") }),
    Progress.extend({ type: z.literal("done") }),
    Progress.extend({ type: z.literal("failed"), message: z.string() }),
  ])
  .meta({ id: "VerifyLine" });
export type VerifyLine = z.infer<typeof VerifyLine>;

export const VerifyQuery = AuditRange.extend({
  limit: WholeNumber.default(1000).describe("The most findings to list. All are counted."),
});
export type VerifyQuery = z.output<typeof VerifyQuery>;

export const RecordTraceQuery = z.strictObject({
  topic: TopicName,
  partition: WholeNumber,
  offset: AskedOffset,
  generation: WholeNumber.optional().describe("Default: the topic as it is now."),
});
export type RecordTraceQuery = z.output<typeof RecordTraceQuery>;

export const RowTraceQuery = z.strictObject({
  key: z.string().max(10_000).describe('The key\'s values as a JSON object, such as {"id":"7"}.'),
});

export const TracedRow = z.object({
  origin: RowOrigin.nullable(),
  cells: z.array(Cell),
  differences: z.array(Difference),
});
export type TracedRow = z.infer<typeof TracedRow>;

export const Trace = z
  .object({
    outcome: z.enum([
      "matches",
      "replaced",
      "dead-letter",
      "skipped",
      "missing",
      "different",
      "undecided",
      "not-read-yet",
      "no-record",
      "no-row",
      "no-origin",
    ]),
    message: z.string(),
    origin: RowOrigin.nullable(),
    record: RecordLine.nullable(),
    replacedBy: RowOrigin.nullable(),
    rows: z.array(TracedRow).describe("Up to 100."),
    rowCount: z.int(),
  })
  .meta({ id: "Trace" });
export type Trace = z.infer<typeof Trace>;

export const RowKey = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});

export const ReloadPreview = z
  .object({
    refusal: z.string().nullable().describe("Why the range cannot be reloaded."),
    revision: z.int().describe("The revision of the spec that would be used."),
    recordsAtMost: z.int(),
    rows: z.int().nullable().describe("Rows from the range, each to be replaced or removed."),
    partitions: z.array(
      z.object({
        topic: z.string(),
        partition: z.int(),
        firstOffset: Offset,
        lastOffset: Offset,
        rows: z.int(),
      }),
    ),
    notes: Notes,
  })
  .meta({ id: "ReloadPreview" });
export type ReloadPreview = z.infer<typeof ReloadPreview>;

export const ReloadCounts = z.object({
  records: z.int(),
  rowsWritten: z.int(),
  rowsRemoved: z.int().describe("Rows that their record no longer makes."),
  deadLetters: z.int(),
  skipped: z.int(),
  restored: z.int().describe("Records read again because a row of their key was removed."),
});
export type ReloadCounts = z.infer<typeof ReloadCounts>;

export const Reload = z
  .object({
    id: z.int(),
    state: z.enum(["reloading", "restoring", "done", "incomplete"]),
    range: AuditRange,
    revision: z.int(),
    startedAt: z.number(),
    endedAt: z.number().nullable(),
    offsets: z.int().describe("The span to read in this state."),
    offsetsRead: z.int(),
    counts: ReloadCounts,
    waitingFor: z.string().nullable().describe("The failure that it is retrying."),
    losses: z.array(z.string()).describe("What Kafka dropped before it could be read again."),
  })
  .meta({ id: "Reload" });
export type Reload = z.infer<typeof Reload>;
