import { z } from "zod";
import { TopicName } from "./topics";

const Csv = z.strictObject({
  delimiter: z.string().length(1).optional().describe("Detected among , ; | and tab."),
  columns: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("The fields' names, in order. Taken from a header record when left out."),
});

const field = z.string().min(1).describe("The name that it gets among the value's fields.");

const ExtraField = z.discriminatedUnion("from", [
  z.strictObject({
    from: z.literal("key"),
    field,
    member: z.string().optional().describe("A field of a JSON key. Without it, the key as text."),
  }),
  z.strictObject({ from: z.literal("header"), field, header: z.string() }),
]);

const START_HINT = "Use earliest, latest or a time such as 2025-08-19T12:00:00Z";

export const JobSource = z
  .strictObject({
    topics: z.array(TopicName).max(1000).default([]).describe("The topics to read."),
    pattern: z
      .string()
      .min(1)
      .max(1000)
      .optional()
      .describe("A regular expression for whole topic names. New topics that match are picked up."),
    start: z
      .union(
        [z.enum(["earliest", "latest"]), z.iso.datetime({ offset: true, error: START_HINT })],
        {
          error: START_HINT,
        },
      )
      .default("earliest")
      .describe("Where a new job begins: `earliest`, `latest` or a time."),
    format: z.enum(["json", "csv"]).optional().describe("Detected from a sample when left out."),
    csv: Csv.optional(),
    envelope: z
      .enum(["none", "connect"])
      .optional()
      .describe("`connect` is Kafka Connect's {schema, payload}. Detected when left out."),
    explode: z
      .string()
      .min(1)
      .optional()
      .describe("The dotted path of an array; each of its elements makes a row."),
    fields: z.array(ExtraField).max(100).optional().describe("Fields from the key and headers."),
    tombstones: z
      .enum(["skip", "delete"])
      .default("skip")
      .describe("Whether a record with no value deletes the row of its key."),
  })
  .refine(({ topics, pattern }) => topics.length > 0 || pattern !== undefined, {
    path: ["topics"],
    error: "Name at least one topic, or give a pattern",
  });
export type JobSource = z.output<typeof JobSource>;

const Expression = z.string().min(1).max(10_000);

export const Transform = z
  .union(
    [
      z.strictObject({ filter: Expression.describe("Rows for which it is not true are skipped.") }),
      z.strictObject({ rename: z.string().min(1), to: z.string().min(1) }),
      z.strictObject({
        cast: z.string().min(1),
        to: z.string().min(1).max(200).describe("A KSQL type."),
      }),
      z.strictObject({ compute: z.string().min(1).describe("The new field."), as: Expression }),
    ],
    { error: "A transform is { filter }, { rename, to }, { cast, to } or { compute, as }" },
  )
  .meta({ id: "Transform" });
export type Transform = z.infer<typeof Transform>;
