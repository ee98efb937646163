import { expect, test } from "vitest";
import { failureOf, newTopic, sharedCluster } from "@/test/support/kafka";
import { confluent, confluentTest } from "@/test/support/kafka-confluent";
import { uniqueName } from "@/test/support/servers";
import { alterTopicConfigs, createTopic, deleteTopic, describeTopics } from "./admin";
import { listOffsets } from "./offsets";
import { Producer } from "./producer";

const cluster = sharedCluster();

test("a deleted topic is not found, and comes back with another id", async () => {
  const { name, id } = await newTopic(cluster);
  await deleteTopic(cluster, name);
  expect(await failureOf(describeTopics(cluster, [name]))).toMatchObject({
    kind: "not-found",
    message: `Kafka has no topic "${name}". Check the name, or create it.`,
  });
  expect(await failureOf(deleteTopic(cluster, name))).toMatchObject({ kind: "not-found" });

  await createTopic(cluster, { name, partitions: 3 });
  const [again] = await describeTopics(cluster, [name]);
  expect(again.id).not.toBe(id);
  expect(again.partitions).toMatchObject([0, 1, 2].map((partition) => ({ partition, leader: 1 })));
});

test.each([
  [{ replicas: 3 }, /replicat/i],
  [{ configs: { "no.such.setting": "1" } }, /no\.such\.setting/],
  [{ name: "no spaces" }, /no spaces/],
])("a topic that the broker rejects gives the broker's reason: %j", async (wrong, reason) => {
  const topic = { name: uniqueName("topic"), partitions: 1, ...wrong };
  const error = await failureOf(createTopic(cluster, topic));
  expect(error.kind).toBe("invalid");
  expect(error.message).toMatch(reason);
});

confluentTest("altering one setting keeps the other overrides", async () => {
  const { name } = await newTopic(cluster, 1, { "retention.ms": "1234567", "segment.ms": "99999" });
  await alterTopicConfigs(cluster, name, { "max.message.bytes": "5000", "segment.ms": null });

  await expect
    .poll(() => confluent("topic_overrides", { topic: name }), { timeout: 20_000 })
    .toEqual({ "retention.ms": "1234567", "max.message.bytes": "5000" });
});

test("offsets come in the order asked, by time too, with null for what is unreadable", async () => {
  const { name: topic } = await newTopic(cluster, 2);
  const time = Date.now() - 1000;
  await new Producer(cluster).send(
    [0, 10, 20].map((ms) => ({
      topic,
      partition: 1,
      key: null,
      value: null,
      timestamp: time + ms,
    })),
  );
  const filled = { topic, partition: 1 };
  const missing = [
    { topic, partition: 9 },
    { topic: "no-such-topic", partition: 0 },
  ];

  const asked = [filled, ...missing, { topic, partition: 0 }, filled];
  expect(await listOffsets(cluster, asked, "end")).toEqual([3, null, null, 0, 3]);
  expect(await listOffsets(cluster, [filled], time + 5)).toEqual([1]);
  expect(await listOffsets(cluster, [filled], time + 21)).toEqual([3]);
  expect(await listOffsets(cluster, [filled], -1)).toEqual([0]);
});
