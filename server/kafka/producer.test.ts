import { expect, test } from "vitest";
import {
  failureOf,
  newTopic,
  numbered,
  readAll,
  recordsFor,
  sharedCluster,
  valuesOf,
} from "@/test/support/kafka";
import { addPartitions, createTopic, deleteTopic } from "./admin";
import { Producer } from "./producer";

const cluster = sharedCluster();

test("keyless records are spread evenly, and each is where the reply says", async () => {
  const topic = await newTopic(cluster, 3);
  const values = numbered(30);
  const landed = await new Producer(cluster).send(
    values.map((value) => ({ topic: topic.name, key: null, value: Buffer.from(value) })),
  );

  const stored = await Promise.all([0, 1, 2].map((one) => readAll(cluster, topic, one)));
  expect(stored.map(({ length }) => length)).toEqual([10, 10, 10]);
  expect(valuesOf(landed.map(({ partition, offset }) => stored[partition][offset]))).toEqual(
    values,
  );
});

test.each([
  ["the broker's default limit", {}, 3000],
  ["a topic's lower limit", { "max.message.bytes": "20000" }, 100],
])("concurrent sends larger than %s arrive whole and in order", async (_, configs, count) => {
  const topic = await newTopic(cluster, 1, configs);
  const producer = new Producer(cluster);
  const sends = [0, 1, 2].map((n) => numbered(count, n * count).map((one) => one.padEnd(1000)));

  await Promise.all(sends.map((values) => producer.send(recordsFor(topic, values))));
  expect(valuesOf(await readAll(cluster, topic))).toEqual(sends.flat());
});

test("a record over the default limit goes alone to a topic that allows it", async () => {
  const topic = await newTopic(cluster, 1, { "max.message.bytes": "3000000" });
  await new Producer(cluster).send(recordsFor(topic, ["a", "x".repeat(2_900_000), "b"]));
  expect((await readAll(cluster, topic)).map(({ value }) => value.length)).toEqual([
    1, 2_900_000, 1,
  ]);
});

test("a failed send names the record, says how many were written, and does no harm", async () => {
  const topic = await newTopic(cluster);
  const producer = new Producer(cluster);

  const error = await failureOf(producer.send(recordsFor(topic, ["a", "b", "x".repeat(2e6), "c"])));
  expect(error.kind).toBe("too-large");
  expect(error.message).toMatch(/^Record 3 \(2000000 bytes\) .* 2 of 4 records were written\.$/);
  await producer.send(recordsFor(topic, ["d"]));
  expect(valuesOf(await readAll(cluster, topic))).toEqual(["a", "b", "d"]);
});

test("a keyless record for a compacted topic is explained", async () => {
  const topic = await newTopic(cluster, 1, { "cleanup.policy": "compact" });
  expect(await failureOf(new Producer(cluster).send(recordsFor(topic, ["a"])))).toMatchObject({
    kind: "invalid",
    message: expect.stringContaining("needs a key"),
  });
});

test("a deleted topic does not poison the producer", async () => {
  const [doomed, other] = [await newTopic(cluster), await newTopic(cluster)];
  const producer = new Producer(cluster);
  await producer.send(recordsFor(doomed, ["a"]));
  await deleteTopic(cluster, doomed.name);

  const error = await failureOf(producer.send(recordsFor(doomed, ["b"])));
  expect(error.kind).toBe("not-found");
  await producer.send(recordsFor(other, ["c"]));
  expect(valuesOf(await readAll(cluster, other))).toEqual(["c"]);
});

test("a producer carries on into a re-created topic and into added partitions", async () => {
  const topic = await newTopic(cluster);
  const producer = new Producer(cluster);
  const send = async (value, partition) =>
    (await producer.send(recordsFor(topic, [value], partition)))[0].offset;
  await send("old", 0);
  await deleteTopic(cluster, topic.name);
  await createTopic(cluster, { name: topic.name, partitions: 1 });

  expect([await send("a", 0), await send("b", 0)]).toEqual([0, 1]);
  await addPartitions(cluster, topic.name, 2);
  expect([await send("c", 1), await send("d", 0), await send("e", 0)]).toEqual([0, 2, 3]);
});
