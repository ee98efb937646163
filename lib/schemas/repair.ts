import { z } from "zod";
import { JobSpec } from "./job-spec";
import { Header, Payload } from "./records";
import { Offset } from "./topics";

const Place = z.strictObject({ topic: z.string(), partition: z.int().min(0), offset: Offset });
const Origin = Place.extend({ generation: z.int().min(0) });

export const DeadLetter = z
  .object({
    ...Origin.shape,
    group: z.int(),
    setAsideAt: z.number(),
    reason: z.string(),
    field: z.string().nullable(),
    key: Payload.nullable(),
    value: Payload.nullable(),
    headers: z.array(Header),
  })
  .meta({ id: "DeadLetter" });
export type DeadLetter = z.infer<typeof DeadLetter>;

export const DeadLetterGroup = z.object({
  id: z.int(),
  field: z.string().nullable(),
  problem: z.string().describe("The reason without its particular value."),
  count: z.int(),
});
export type DeadLetterGroup = z.infer<typeof DeadLetterGroup>;

export const DeadLettersQuery = z.strictObject({
  group: z.coerce.number<number | string>().int().optional().describe("List only this group's."),
});

export const DeadLetters = z
  .object({
    total: z.int().describe("Each origin counts once."),
    groups: z.array(DeadLetterGroup).describe("The largest 100."),
    deadLetters: z.array(DeadLetter).describe("The newest 200, or fewer when they are large."),
    isComplete: z.boolean().describe("False while their topic is still being read. Ask again."),
  })
  .meta({ id: "DeadLetters" });
export type DeadLetters = z.infer<typeof DeadLetters>;

export const LetterSelection = z
  .union(
    [
      z.strictObject({ all: z.literal(true) }),
      z.strictObject({ group: z.int() }),
      z.strictObject({ letter: Origin }),
    ],
    {
      error:
        "Choose { all: true }, { group } or { letter: { topic, generation, partition, offset } }",
    },
  )
  .meta({ id: "LetterSelection" });
export type LetterSelection = z.infer<typeof LetterSelection>;

export const RedrivePreviewRequest = z.strictObject({
  selection: LetterSelection,
  spec: JobSpec.optional().describe("An edited spec. The saved one when left out."),
});
export type RedrivePreviewRequest = z.infer<typeof RedrivePreviewRequest>;

export const RedrivePreview = z.object({
  selected: z.int(),
  tried: z.int().describe("The newest 200 at most."),
  skipped: z.int(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: z.array(z.array(z.string().nullable())).describe("The first 100, as they would be stored."),
  failures: z.array(Place.extend({ reason: z.string() })),
  caveat: z.string().nullable().describe("Why some of these rows might not be stored."),
});
export type RedrivePreview = z.infer<typeof RedrivePreview>;

export const RedriveProgress = z
  .object({
    type: z.enum(["progress", "done", "failed"]),
    total: z.int(),
    written: z.int(),
    replaced: z.int().describe("Gave way to a later dead letter of the same key."),
    skipped: z.int(),
    deadLetters: z.int().describe("Failed again."),
    deferred: z.int().describe("Left alone, as the job is about to read them again."),
    message: z.string().describe("The same in words and, with `failed`, the cause."),
  })
  .meta({ id: "RedriveProgress" });
export type RedriveProgress = z.infer<typeof RedriveProgress>;

const AtTime = z.strictObject({ time: z.iso.datetime({ offset: true }) });
const AtOffsets = z.strictObject({
  offsets: z.array(Place).min(1).describe("The next offset to read. Other partitions stay."),
});
const oneOf = (edge: string) => ({
  error: `Use "${edge}", { time } such as 2025-08-19T12:00:00Z, or { offsets: [{ topic, partition, offset }] }`,
});

export const Move = z
  .discriminatedUnion("action", [
    z.strictObject({
      action: z.literal("rewind").describe("Moves no partition forwards."),
      to: z.union([z.literal("beginning"), AtTime, AtOffsets], oneOf("beginning")),
    }),
    z.strictObject({
      action: z.literal("skip").describe("Moves no partition backwards."),
      to: z.union([z.literal("end"), AtTime, AtOffsets], oneOf("end")),
    }),
    z.strictObject({
      action: z.literal("recover").describe("Moves only expired and re-created partitions."),
      to: z.enum(["beginning", "end"]),
    }),
  ])
  .meta({ id: "Move" });
export type Move = z.infer<typeof Move>;

export const PartitionPosition = z.object({
  topic: z.string(),
  partition: z.int(),
  position: Offset.describe("For a re-created topic, in the old one."),
  earliest: Offset,
  end: Offset,
  trouble: z.enum(["expired", "recreated"]).nullable(),
  lost: z.number().nullable().describe("Offsets that went unread; unknown for a re-created topic."),
});
export type PartitionPosition = z.infer<typeof PartitionPosition>;

export const Position = z
  .object({
    partitions: z.array(PartitionPosition),
    losses: z.array(z.string()).describe("What is gone from Kafka, in words."),
  })
  .meta({ id: "Position" });
export type Position = z.infer<typeof Position>;

export const MovePlan = z
  .object({
    consequences: z.array(z.string()),
    readAgain: z.number().describe("Offsets; there may be fewer records."),
    neverRead: z.number().describe("Offsets that Kafka holds and the job passes over."),
    changesNothing: z.boolean(),
    partitions: z.array(PartitionPosition.extend({ after: Offset })),
  })
  .meta({ id: "MovePlan" });
export type MovePlan = z.infer<typeof MovePlan>;
