import { z } from "zod";
import { JobSpec } from "./job-spec";
import { Payload } from "./records";
import { Offset } from "./topics";

const Origin = z.object({ topic: z.string(), partition: z.int(), offset: Offset });

export const KeyChoice = z.object({
  key: z.array(z.string()),
  collisions: z.int().describe("Sampled rows that a later one would replace."),
  differing: z.int().describe("Those among them that differ from the row that replaces them."),
  example: z.object({ replaced: Origin, by: Origin }).nullable().describe("Differing rows if any."),
});
export type KeyChoice = z.infer<typeof KeyChoice>;

export const PreviewColumn = z.object({
  name: z.string(),
  type: z.string(),
  field: z.string().nullable(),
  status: z
    .enum(["new", "matched", "unfilled", "weir"])
    .describe("To be created; existing and filled; existing but no field fills it; Weir's own."),
  example: z.string().nullable(),
  note: z.string().nullable().describe("A rename, a rounding, or why it has this type."),
  canBeKey: z.boolean(),
  canBeEventTime: z.boolean(),
});
export type PreviewColumn = z.infer<typeof PreviewColumn>;

export const Preview = z
  .object({
    spec: JobSpec.describe("The spec with all that was detected or inferred written out."),
    table: z.string().describe("`schema.name`."),
    exists: z.boolean(),
    ddl: z.string().nullable().describe("Null when the table exists."),
    addOriginSql: z
      .string()
      .nullable()
      .describe("For an existing table that lacks the origin columns."),
    sampled: z.int().describe("Records read from both ends of each partition."),
    outcome: z.object({ rows: z.int(), deadLetters: z.int(), skipped: z.int() }),
    columns: z.array(PreviewColumn),
    rows: z
      .array(z.array(z.string().nullable()))
      .describe("The first 100, as they would be stored."),
    deadLetters: z
      .array(
        Origin.extend({
          reason: z.string(),
          field: z.string().nullable(),
          value: Payload.nullable(),
        }),
      )
      .describe("The first 50."),
    key: KeyChoice.describe("The key in effect."),
    suggestedKeys: z.array(KeyChoice).describe("Best first."),
    explodeChoices: z.array(z.object({ path: z.string(), rows: z.int() })),
    partitions: z.object({
      offered: z.boolean().describe("False on PostgreSQL and for an existing table."),
      by: z.enum(["day", "week", "month", "year"]).nullable(),
      whyNot: z.string().nullable(),
    }),
  })
  .meta({ id: "Preview" });
export type Preview = z.infer<typeof Preview>;
