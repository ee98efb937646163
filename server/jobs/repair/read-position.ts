import type { PartitionPosition } from "@/lib/schemas/repair";
import type { JobContext } from "@/server/jobs/job-context";
import { readProgress } from "@/server/jobs/job-progress";
import { describeTopics } from "@/server/kafka/admin";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset, TopicPartition } from "@/server/kafka/types";
import { byPartition, checkpointOf } from "@/server/runtime/checkpoint";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";

/** Where the job stands in one partition, beside what Kafka holds of it. */
export interface Standing extends TopicPartition {
  topicId: string;
  position: number;
  earliest: number;
  end: number;
  trouble: PartitionPosition["trouble"];
}

export interface JobPosition {
  /** From Kafka or, where it has forgotten them, from the console's copy. */
  commits: CommittedOffset[];
  standings: Standing[];
}

export async function readPosition(
  { store, cluster }: JobContext,
  name: string,
): Promise<JobPosition> {
  const { spec, positions: saved } = store.get(name);
  const { commits, partitions } = await readProgress(cluster, spec, saved);
  // A topic that the job has not started on has no position to move.
  const started = new Set(commits.map(({ topic }) => topic));
  const names = [...new Set(partitions.map(({ topic }) => topic))].filter((it) => started.has(it));
  const topics = names.length > 0 ? await describeTopics(cluster, names) : [];

  const idOf = new Map(topics.map((topic) => [topic.name, topic.id]));
  const recreated = new Set(
    commits
      .filter((it) => (checkpointOf(it)?.topicId ?? idOf.get(it.topic)) !== idOf.get(it.topic))
      .map(({ topic }) => topic),
  );
  const [starts, ends] = await Promise.all([
    requireOffsets(cluster, partitionsOf(topics), "earliest"),
    requireOffsets(cluster, partitionsOf(topics), "stable"),
  ]);
  const committed = byPartition(commits);
  const standings = starts.map(({ offset: earliest, ...place }, index): Standing => {
    const position = committed.get(partitionKey(place))?.offset ?? earliest;
    const expiry = position < earliest ? "expired" : null;
    const trouble = recreated.has(place.topic) ? "recreated" : expiry;
    return { ...place, position, earliest, end: ends[index]?.offset ?? earliest, trouble };
  });
  return { commits, standings };
}

/** An ingest task's state is its topic's generation. Null before its first step. */
export function generationIn(commit: CommittedOffset | undefined): number | null {
  const state = checkpointOf(commit)?.state;
  return state === undefined ? null : Number(state);
}

export function describeStanding(standing: Standing): PartitionPosition {
  const { topic, partition, position, earliest, end, trouble } = standing;
  return {
    topic,
    partition,
    position: String(position),
    earliest: String(earliest),
    end: String(end),
    trouble,
    lost: trouble === "recreated" ? null : Math.max(0, earliest - position),
  };
}
