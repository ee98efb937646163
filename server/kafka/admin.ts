import { isWeirError } from "@/lib/errors";
import { type Cluster, topicIn } from "./cluster";
import { Code, check, errorFor, hasCode, leaderError, orThrow, theTopic } from "./errors";
import type { Connection } from "./network/connection";
import {
  CreatePartitions,
  CreateTopics,
  DeleteRecords,
  DeleteTopics,
  IncrementalAlterConfigs,
} from "./protocol/admin-requests";
import { flatten } from "./protocol/by-topic";
import { ApiVersions } from "./protocol/cluster-requests";
import { Backoff, retry } from "./retry";
import type { PartitionOffset, TopicInfo } from "./types";

export type { TopicInfo } from "./types";

const timeoutMs = 15_000;
const BROKER_DEFAULT = -1;
const TOPIC_RESOURCE = 2;
const CONFIG_OPERATION = { set: 0, remove: 1 };

/** The named topics in the order given, or all topics by name. */
export function describeTopics(cluster: Cluster, names?: string[]): Promise<TopicInfo[]> {
  return retry(async () => {
    const view = await cluster.look(names);
    if (names) return names.map((name) => orThrow(topicIn(view, name)));
    return [...view.topics.values()]
      .filter((topic): topic is TopicInfo => !isWeirError(topic))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  });
}

export function describeOneTopic(cluster: Cluster, name: string): Promise<TopicInfo> {
  return retry(async () => orThrow(topicIn(await cluster.look([name]), name)));
}

/** Resolves once every partition has a leader. */
export async function createTopic(
  cluster: Cluster,
  topic: { name: string; partitions: number; replicas?: number; configs?: Record<string, string> },
): Promise<void> {
  const { name, partitions, replicas = BROKER_DEFAULT } = topic;
  const configs = Object.entries(topic.configs ?? {}).map(([name, value]) => ({ name, value }));
  try {
    await withController(cluster, async (controller) => {
      const reply = await controller.send(CreateTopics, {
        topics: [{ name, partitions, replicas, placement: [], configs }],
        timeoutMs,
        validateOnly: false,
      });
      for (const { error, message } of reply.topics) check(error, theTopic(name), message);
    });
  } catch (error) {
    // Whoever loses a race to create a topic goes on to use it, so it must be visible too.
    if (hasCode(error, Code.topicExists)) await awaitTopic(cluster, name, Boolean);
    throw error;
  }
  await awaitLeaders(cluster, name, partitions);
}

export async function deleteTopic(cluster: Cluster, name: string): Promise<void> {
  const { id } = await describeOneTopic(cluster, name);
  await withController(cluster, async (controller) => {
    const reply = await controller.send(DeleteTopics, { topics: [name], timeoutMs });
    for (const { error } of reply.topics) check(error, theTopic(name));
  });
  await awaitTopic(cluster, name, (topic) => topic?.id !== id);
}

/** Grows the topic to `total` partitions. */
export async function addPartitions(cluster: Cluster, name: string, total: number): Promise<void> {
  await withController(cluster, async (controller) => {
    const reply = await controller.send(CreatePartitions, {
      topics: [{ name, total, placement: null }],
      timeoutMs,
      validateOnly: false,
    });
    for (const { error, message } of reply.topics) check(error, theTopic(name), message);
  });
  await awaitLeaders(cluster, name, total);
}

/** Deletes the partition's records below the offset. */
export function deleteRecords(cluster: Cluster, below: PartitionOffset): Promise<void> {
  return retry(async () => {
    const topic = await describeOneTopic(cluster, below.topic);
    const leader = cluster.shared.to(orThrow(cluster.leaderOf(topic, below.partition)));
    const topics = [{ topic: below.topic, partitions: [below] }];
    const reply = await leader.send(DeleteRecords, { topics, timeoutMs });
    for (const { error } of flatten(reply.topics)) {
      if (error !== Code.none) throw leaderError(error, below);
    }
  });
}

/** Sets the named settings, or with null returns them to the default. Others stay as they are. */
export function alterTopicConfigs(
  cluster: Cluster,
  name: string,
  changes: Record<string, string | null>,
): Promise<void> {
  const configs = Object.entries(changes).map(([name, value]) => ({
    name,
    value,
    operation: value === null ? CONFIG_OPERATION.remove : CONFIG_OPERATION.set,
  }));
  return withController(cluster, async (controller) => {
    const reply = await controller.send(IncrementalAlterConfigs, {
      resources: [{ type: TOPIC_RESOURCE, name, configs }],
      validateOnly: false,
    });
    for (const { error, message } of reply.resources) check(error, theTopic(name), message);
  });
}

/** Dials every advertised address: the first one answering proves nothing about the rest. */
export async function testConnection(cluster: Cluster): Promise<{ brokers: number }> {
  const { brokers } = await cluster.look([]);
  await Promise.all(brokers.map((broker) => cluster.shared.to(broker).send(ApiVersions, {})));
  return { brokers: brokers.length };
}

function withController(cluster: Cluster, call: (controller: Connection) => Promise<void>) {
  return retry(async () => {
    const { controller } = await cluster.look([]);
    if (!controller) throw errorFor(Code.leaderNotAvailable, "the cluster");
    await call(cluster.shared.to(controller));
  });
}

async function awaitLeaders(cluster: Cluster, name: string, count: number): Promise<void> {
  const isLed = (topic?: TopicInfo) =>
    (topic?.partitions.filter(({ leader }) => leader !== null).length ?? 0) >= count;
  if (!(await awaitTopic(cluster, name, isLed))) {
    throw errorFor(Code.leaderNotAvailable, theTopic(name));
  }
}

/** Brokers learn of a change a moment after the controller accepts it. */
async function awaitTopic(
  cluster: Cluster,
  name: string,
  isSettled: (topic: TopicInfo | undefined) => boolean,
): Promise<boolean> {
  const backoff = new Backoff();
  do {
    const topic = topicIn(await cluster.look([name]), name);
    if (isSettled(isWeirError(topic) ? undefined : topic)) return true;
  } while (await backoff.pause());
  return false;
}
