import { WeirError } from "@/lib/errors";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { describeTopics, type TopicInfo } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { commitWithoutMember, describeGroup, fetchCommitted } from "@/server/kafka/groups";
import { listOffsets } from "@/server/kafka/offsets";
import type { CommittedOffset, PartitionOffset, TopicPartition } from "@/server/kafka/types";
import { checkpointOf, encodeCheckpoint } from "./checkpoint";
import type { Plan } from "./program";

export interface PositionOptions {
  /** A copy of the job's commits, for when Kafka has forgotten them. */
  savedPositions?: CommittedOffset[];
  /** Accept commits without Weir's mark, as another tool leaves after resetting the group. */
  adoptPositions?: boolean;
  /** Go on from the oldest record that Kafka holds where a position has expired. */
  acceptLoss?: boolean;
}

export function partitionsOf(topics: TopicInfo[]): (TopicPartition & { topicId: string })[] {
  return topics.flatMap(({ name, id, partitions }) =>
    partitions.map(({ partition }) => ({ topic: name, topicId: id, partition })),
  );
}

/** Like `listOffsets`, for callers that cannot go on without every partition. */
export async function requireOffsets<T extends TopicPartition>(
  cluster: Cluster,
  partitions: T[],
  at: Parameters<typeof listOffsets>[2],
): Promise<(T & PartitionOffset)[]> {
  const offsets = partitions.length > 0 ? await listOffsets(cluster, partitions, at) : [];
  return partitions.map((place, index) => {
    const offset = offsets[index] ?? null;
    if (offset !== null) return { ...place, offset };
    throw new WeirError(
      "unavailable",
      `Partition ${place.partition} of ${place.topic} has no leader that answers. Check the brokers.`,
    );
  });
}

/**
 * Commits a start for each topic that has none, all partitions at once. From then on a partition
 * without a commit is one that was added, and is read from its beginning even under `latest`.
 */
export async function ensurePositions(
  cluster: Cluster,
  plan: Plan,
  options: PositionOptions,
): Promise<void> {
  const group = groupOfJob(plan.job);
  const topics = await describeTopics(cluster, plan.stages.flat());
  const committed = await fetchCommitted(cluster, group);
  refuseStrangers(plan, committed, options);

  const unstarted = topics.filter(({ name }) => !committed.some(({ topic }) => topic === name));
  const hasBegun = committed.length > 0 || Boolean(options.savedPositions?.length);
  const starts = options.acceptLoss ? await pastLosses(cluster, committed) : [];
  for (const topic of unstarted) {
    const saved = options.savedPositions?.filter((position) => position.topic === topic.name) ?? [];
    for (const position of saved) refuseRecreatedTopic(position, topic.id);
    starts.push(
      ...(saved.length > 0
        ? saved
        : await firstPositions(cluster, hasBegun ? { ...plan, start: "earliest" } : plan, topic)),
    );
  }
  if (starts.length === 0) return;

  try {
    await commitWithoutMember(cluster, group, starts);
  } catch (error) {
    // Kafka refuses this once a worker has joined, and that worker has been through here.
    if ((await describeGroup(cluster, group)).members.length === 0) throw error;
  }
}

async function pastLosses(
  cluster: Cluster,
  commits: CommittedOffset[],
): Promise<CommittedOffset[]> {
  const oldest = await requireOffsets(cluster, commits, "earliest");
  return oldest.filter(({ offset }, index) => offset > (commits[index]?.offset ?? offset));
}

async function firstPositions(
  cluster: Cluster,
  plan: Plan,
  topic: TopicInfo,
): Promise<CommittedOffset[]> {
  const at = plan.start === "latest" ? "stable" : plan.start;
  const metadata = encodeCheckpoint({ owner: plan.owner, topicId: topic.id });
  const starts = await requireOffsets(cluster, partitionsOf([topic]), at);
  return starts.map(({ partition, offset }) => ({
    topic: topic.name,
    partition,
    offset,
    metadata,
  }));
}

export function refuseStrangers(
  plan: Plan,
  commits: CommittedOffset[],
  options: PositionOptions,
): void {
  const group = groupOfJob(plan.job);
  for (const commit of commits) {
    const owner = checkpointOf(commit)?.owner;
    if (owner === undefined && !options.adoptPositions) {
      throw new WeirError(
        "conflict",
        `The consumer group ${group} holds positions that Weir did not commit. Give the job another name, delete that group, or continue from them with weir run --adopt-positions.`,
      );
    }
    if (owner !== undefined && owner !== plan.owner) {
      throw new WeirError(
        "conflict",
        `The consumer group ${group} holds the position of a job that writes to ${owner}, not ${plan.owner}. Give this job another name, or delete that group.`,
      );
    }
  }
}

export function refuseRecreatedTopic(commit: CommittedOffset, topicId: string): void {
  if ((checkpointOf(commit)?.topicId ?? topicId) === topicId) return;
  throw withWayOn(
    `The topic ${commit.topic} was deleted and created again, so the job's position in it means nothing.`,
  );
}

/** Adds the remedy to the news that a position is gone. */
export function withWayOn(loss: string): WeirError {
  return new WeirError(
    "conflict",
    `${loss} Stored rows stay. Choose where to go on from on the job's Position page, or run it with --accept-loss.`,
  );
}
