import { afterAll, onTestFinished } from "vitest";
import { createTopic, deleteTopic, describeOneTopic } from "@/server/kafka/admin";
import { Cluster } from "@/server/kafka/cluster";
import { GroupMember } from "@/server/kafka/member";
import { listOffsets } from "@/server/kafka/offsets";
import { Producer } from "@/server/kafka/producer";
import { readRange } from "@/server/kafka/read-range";
import { Reader } from "@/server/kafka/reader";
import { servers, uniqueName } from "./servers";

export const EVERYTHING = { maxRecords: Infinity, maxBytes: Infinity };

/** A client of the shared broker that closes after the file's tests. */
export function sharedCluster() {
  const cluster = new Cluster(servers.kafka, { clientId: "weir-test" });
  afterAll(() => cluster.close());
  return cluster;
}

/** Closes it when the running test ends. */
export function closing(closable) {
  onTestFinished(() => closable.close());
  return closable;
}

/** A topic that is deleted when the running test ends. */
export async function newTopic(cluster, partitions = 1, configs = {}) {
  const name = uniqueName("topic");
  await createTopic(cluster, { name, partitions, configs });
  onTestFinished(() => deleteTopic(cluster, name).catch(() => {}));
  return describeOneTopic(cluster, name);
}

export const bytesOf = (text) => (text === null ? null : Buffer.from(text));
export const valuesOf = (records) => records.map(({ value }) => value?.toString() ?? null);
export const numbered = (count, from = 0) => Array.from({ length: count }, (_, n) => `${from + n}`);

export const recordsFor = (topic, values, partition = 0) =>
  values.map((value) => ({ topic: topic.name, partition, key: null, value: bytesOf(value) }));

export const sendValues = (cluster, topic, values, partition = 0) =>
  new Producer(cluster).send(recordsFor(topic, values, partition));

export const openFeed = (reader, topic, partition = 0, offset = 0) =>
  reader.open({ topic: topic.name, topicId: topic.id, partition, offset });

/** Every committed record of a partition, from an offset to the stable end. */
export async function readAll(cluster, topic, partition = 0, from = 0) {
  const at = { topic: topic.name, topicId: topic.id, partition };
  const [to] = await listOffsets(cluster, [at], "stable");
  const reader = new Reader(cluster);
  const parts = [];
  try {
    for await (const records of readRange(reader, { ...at, from, to })) parts.push(records);
  } finally {
    reader.close();
  }
  return parts.flat();
}

/** Waits for exactly `count` more records. */
export async function takeCount(feed, count) {
  let records = [];
  while (records.length < count) {
    await feed.ready();
    records = records.concat(
      feed.take({ ...EVERYTHING, maxRecords: count - records.length }).records,
    );
  }
  return records;
}

export function dealInTurn(memberIds, topics) {
  const all = topics.flatMap(({ name, partitions }) =>
    partitions.map(({ partition }) => ({ topic: name, partition })),
  );
  return new Map(
    memberIds.map((id, seat) => [id, all.filter((_, n) => n % memberIds.length === seat)]),
  );
}

/** A member that leaves when the running test ends. */
export function newMember(cluster, group, topic, options = {}) {
  const member = new GroupMember(cluster, {
    group,
    topics: [topic.name],
    assign: dealInTurn,
    ...options,
  });
  onTestFinished(() => member.leave());
  return member;
}

/** The error that a promise rejects with. */
export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error("Expected a failure")),
    (error) => error,
  );
