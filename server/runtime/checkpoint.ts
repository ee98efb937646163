import { z } from "zod";
import { Counts } from "@/lib/schemas/jobs";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset, TopicPartition } from "@/server/kafka/types";

/** Rides in each commit's metadata, so that it is exactly as durable as the position. */
const Checkpoint = z.object({
  /** The version of this format. */
  weir: z.literal(1),
  owner: z.string(),
  topicId: z.string(),
  /** These two are a task's, and are kept beside its first input. */
  counts: Counts.optional(),
  state: z.string().optional(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const NO_COUNTS: Counts = {
  read: 0,
  written: 0,
  replaced: 0,
  deadLetters: 0,
  skipped: 0,
  rows: 0,
};

export function encodeCheckpoint(checkpoint: Omit<Checkpoint, "weir">): string {
  return JSON.stringify({ weir: 1, ...checkpoint });
}

/** Null for a commit that Weir did not make. */
export function checkpointOf(commit: CommittedOffset | undefined): Checkpoint | null {
  try {
    return Checkpoint.parse(JSON.parse(commit?.metadata ?? ""));
  } catch {
    return null;
  }
}

export function addCounts(a: Counts, b: Counts): Counts {
  return {
    read: a.read + b.read,
    written: a.written + b.written,
    replaced: a.replaced + b.replaced,
    rows: a.rows + b.rows,
    deadLetters: a.deadLetters + b.deadLetters,
    skipped: a.skipped + b.skipped,
  };
}

export function totalCounts(commits: CommittedOffset[]): Counts {
  return commits
    .map((commit) => checkpointOf(commit)?.counts ?? NO_COUNTS)
    .reduce(addCounts, NO_COUNTS);
}

export function byPartition<T extends TopicPartition>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [partitionKey(item), item]));
}
