import { z } from "zod";

export const TopicName = z
  .string()
  .regex(
    /^(?!\.{1,2}$)[\w.-]{1,249}$/,
    "A topic's name has 1 to 249 letters, digits, dots, dashes or underscores",
  );

export const Offset = z.string().describe("A Kafka offset or a count of offsets, in decimal.");

export const TopicSummary = z
  .object({
    name: z.string(),
    internal: z.boolean().describe("Kafka's or Weir's own topic."),
    partitions: z.int(),
    replicas: z.int(),
    recordsAtMost: Offset.nullable().describe(
      "The span of offsets. Compaction and transactions leave fewer records. Null when unknown.",
    ),
  })
  .meta({ id: "TopicSummary" });
export type TopicSummary = z.infer<typeof TopicSummary>;

export const TopicPartition = z.object({
  partition: z.int(),
  leader: z.int().nullable().describe("Null while the partition is offline."),
  replicas: z.array(z.int()),
  inSync: z.array(z.int()),
  earliest: Offset.nullable(),
  end: Offset.nullable(),
});

export const TopicDetail = TopicSummary.extend({ partitionDetails: z.array(TopicPartition) }).meta({
  id: "TopicDetail",
});
export type TopicDetail = z.infer<typeof TopicDetail>;

export const NewTopic = z.strictObject({
  name: TopicName,
  partitions: z.int().min(1).max(10_000).default(1),
  replicas: z.int().min(1).max(100).optional().describe("The broker's default when left out."),
});
export type NewTopic = z.infer<typeof NewTopic>;
