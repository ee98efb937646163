import { WeirError } from "@/lib/errors";
import { describeTopics } from "./admin";
import type { Cluster } from "./cluster";
import { Code, check, isAboutTopic, isMembershipLost, theGroup, thePartition } from "./errors";
import { byTopic, flatten } from "./protocol/by-topic";
import {
  ConsumerGroupDescribe,
  DeleteGroups,
  DescribeGroups,
  OffsetCommit,
  OffsetFetch,
} from "./protocol/group-requests";
import { LeaveGroup } from "./protocol/membership-requests";
import type { CommittedOffset, MemberIdentity, TopicPartition } from "./types";

export interface GroupInfo {
  /** As Kafka names it: `Stable`, `Empty` and so on, or `Dead` when there is no such group. */
  state: string;
  members: { memberId: string; clientId: string }[];
}

export interface FetchCommittedOptions {
  /** Waits out a transaction that is committing offsets, instead of missing them. */
  requireStable?: boolean;
  /** Only these topics' positions. With `requireStable`, this saves listing every topic. */
  topics?: string[];
}

export async function fetchCommitted(
  cluster: Cluster,
  group: string,
  { requireStable = false, topics: names }: FetchCommittedOptions = {},
): Promise<CommittedOffset[]> {
  // Asked for everything, a broker passes over a partition whose first commit is still pending,
  // even with requireStable. It waits only for partitions that are named.
  const topics = requireStable || names ? await partitionsOf(cluster, names) : null;
  return cluster.withCoordinator({ group }, async (coordinator) => {
    const reply = await coordinator.send(OffsetFetch, { group, topics, requireStable });
    if (reply.error === Code.groupNotFound) return [];
    check(reply.error, theGroup(group));
    const committed = flatten(reply.topics);
    checkOffsets(group, committed);
    return committed
      .filter(({ offset }) => offset >= 0)
      .map(({ topic, partition, offset, metadata }) => ({ topic, partition, offset, metadata }))
      .sort((a, b) => a.topic.localeCompare(b.topic) || a.partition - b.partition);
  });
}

async function partitionsOf(cluster: Cluster, names: string[] | undefined) {
  return (await describeTopics(cluster, names)).map(({ name, partitions }) => ({
    topic: name,
    partitions: partitions.map(({ partition }) => partition),
  }));
}

export function describeGroup(cluster: Cluster, group: string): Promise<GroupInfo> {
  return cluster.withCoordinator({ group }, async (coordinator) => {
    const groups = [group];
    let found: (GroupInfo & { error: number }) | undefined;
    [found] = (await coordinator.send(DescribeGroups, { groups })).groups;
    if (found?.state === "Dead" && (await coordinator.supports(ConsumerGroupDescribe))) {
      const reply = await coordinator.send(ConsumerGroupDescribe, { groups, includeRights: false });
      found = reply.groups.find(({ error }) => error === Code.none) ?? found;
    }
    if (!found) return { state: "Dead", members: [] };
    check(found.error, theGroup(group));
    const members = found.members.map(({ memberId, clientId }) => ({ memberId, clientId }));
    return { state: found.state, members };
  });
}

/** Frees a dead member's partitions without waiting for its session to end. Unknown ids are fine. */
export async function removeMembers(
  cluster: Cluster,
  group: string,
  memberIds: string[],
): Promise<void> {
  if (memberIds.length === 0) return;
  const members = memberIds.map((memberId) => ({ memberId, instanceId: null }));
  await cluster.withCoordinator({ group }, async (coordinator) => {
    const reply = await coordinator.send(LeaveGroup, { group, members });
    for (const { error } of [reply, ...reply.members]) {
      const isGone = error === Code.unknownMember || error === Code.groupNotFound;
      if (!isGone) check(error, theGroup(group));
    }
  });
}

export function deleteGroup(cluster: Cluster, group: string): Promise<void> {
  return cluster.withCoordinator({ group }, async (coordinator) => {
    const reply = await coordinator.send(DeleteGroups, { groups: [group] });
    for (const { error } of reply.groups) {
      if (error !== Code.groupNotFound) check(error, theGroup(group));
    }
  });
}

/** Moves the positions of a group that has no members. */
export async function commitWithoutMember(
  cluster: Cluster,
  group: string,
  offsets: CommittedOffset[],
): Promise<void> {
  try {
    await commitOffsets(cluster, { group, memberId: "", generation: -1 }, offsets);
  } catch (cause) {
    if (!isMembershipLost(cause)) throw cause;
    const message = `Cannot move the positions of ${theGroup(group)} while it has members. Stop them first.`;
    throw new WeirError("conflict", message, { cause });
  }
}

/** The broker checks the member's generation, but not that it owns these partitions. */
export async function commitOffsets(
  cluster: Cluster,
  { group, memberId, generation }: MemberIdentity,
  offsets: CommittedOffset[],
): Promise<void> {
  if (offsets.length === 0) return;
  const topics = offsetsByTopic(offsets);
  await cluster.withCoordinator({ group }, async (coordinator) => {
    const reply = await coordinator.send(OffsetCommit, { group, memberId, generation, topics });
    checkOffsets(group, flatten(reply.topics));
  });
}

export function offsetsByTopic(offsets: CommittedOffset[]) {
  return byTopic(offsets, ({ partition, offset, metadata }) => ({
    partition,
    offset,
    metadata,
    leaderEpoch: -1,
  }));
}

/** Replies about offsets report the group's errors on each partition, among the partition's own. */
export function checkOffsets(group: string, results: (TopicPartition & { error: number })[]): void {
  for (const result of results) {
    // A group that has been deleted has evicted its members.
    const code = result.error === Code.groupNotFound ? Code.unknownMember : result.error;
    check(code, isAboutTopic(code) ? thePartition(result) : theGroup(group));
  }
}
