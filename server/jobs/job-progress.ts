import { kindOf } from "@/lib/errors";
import { groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import type { JobPartition } from "@/lib/schemas/jobs";
import { topicsOf } from "@/server/ingest/topics";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { fetchCommitted } from "@/server/kafka/groups";
import { listOffsets } from "@/server/kafka/offsets";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset } from "@/server/kafka/types";
import { byPartition, checkpointOf } from "@/server/runtime/checkpoint";
import { partitionsOf } from "@/server/runtime/positions";

export interface Progress {
  topics: string[];
  commits: CommittedOffset[];
  partitions: Omit<JobPartition, "worker">[];
  lag: number | null;
}

/** Read from Kafka, not from workers, so that it is right while a job is paused or stuck. */
export async function readProgress(
  cluster: Cluster,
  spec: JobSpec,
  saved: CommittedOffset[] = [],
): Promise<Progress> {
  const names = await topicsOf(cluster, spec.source);
  const [topics, committed] = await Promise.all([
    describeTopics(cluster, names).catch((error: unknown) => {
      if (kindOf(error) === "not-found") return [];
      throw error;
    }),
    fetchCommitted(cluster, groupOfJob(spec.name)),
  ]);
  const remembered = saved.filter(
    ({ topic }) => !committed.some((commit) => commit.topic === topic),
  );
  const commits = [...committed, ...remembered];
  const positions = byPartition(commits);

  const places = partitionsOf(topics);
  // After the commits, so that no position is ahead of its end.
  const ends = await listOffsets(cluster, places, "stable");
  const partitions = places.map(({ topic, partition, topicId }, index) => {
    const commit = positions.get(partitionKey({ topic, partition }));
    const isCurrent = (checkpointOf(commit)?.topicId ?? topicId) === topicId;
    const position = commit && isCurrent ? commit.offset : null;
    const end = ends[index] ?? null;
    // A partition that was added has no commit until its first record.
    const from = end === 0 ? 0 : position;
    const lag = from === null || end === null ? null : Math.max(0, end - from);
    return {
      topic,
      partition,
      position: position?.toString() ?? null,
      end: end?.toString() ?? null,
      lag,
    };
  });

  const isKnown = partitions.length > 0 && partitions.every(({ lag }) => lag !== null);
  return {
    topics: names,
    commits,
    partitions,
    lag: isKnown ? partitions.reduce((sum, { lag }) => sum + (lag ?? 0), 0) : null,
  };
}
