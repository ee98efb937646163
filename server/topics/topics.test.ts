import { expect, onTestFinished, test } from "vitest";
import { NewRecords } from "@/lib/schemas/records";
import { createTopic, deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { Producer } from "@/server/kafka/producer";
import {
  failureOf,
  newTopic,
  numbered,
  readAll,
  sendValues,
  sharedCluster,
  valuesOf,
} from "@/test/support/kafka";
import { uniqueName } from "@/test/support/servers";
import { addTopic } from "./create-topic";
import { describeTopic } from "./describe-topic";
import { listTopics } from "./list-topics";
import { produceRecords } from "./produce-records";

const cluster = sharedCluster();
const produce = (topic, records) =>
  produceRecords(new Producer(cluster), topic.name, NewRecords.parse({ records }));

test("a new topic is described at once, and cannot be added twice", async () => {
  const name = uniqueName("added");
  const detail = await addTopic(cluster, { name, partitions: 2 });
  onTestFinished(() => deleteTopic(cluster, name));

  const empty = { leader: 1, replicas: [1], inSync: [1], earliest: "0", end: "0" };
  expect(detail).toEqual({
    name,
    internal: false,
    partitions: 2,
    replicas: 1,
    recordsAtMost: "0",
    partitionDetails: [
      { partition: 0, ...empty },
      { partition: 1, ...empty },
    ],
  });
  await expect(addTopic(cluster, { name, partitions: 1 })).rejects.toMatchObject({
    kind: "conflict",
  });
});

test("the list spans each topic's offsets, and marks Weir's own topics", async () => {
  const topic = await newTopic(cluster, 2);
  await sendValues(cluster, topic, numbered(10), 0);
  await sendValues(cluster, topic, numbered(5), 1);
  await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 4 });
  const own = uniqueName("weir.dead-letters.job");
  await createTopic(cluster, { name: own, partitions: 1 });
  onTestFinished(() => deleteTopic(cluster, own));

  const topics = await listTopics(cluster);
  expect(topics.find(({ name }) => name === topic.name)).toEqual({
    name: topic.name,
    internal: false,
    partitions: 2,
    replicas: 1,
    recordsAtMost: "11",
  });
  expect(topics.find(({ name }) => name === own)).toMatchObject({ internal: true });
  const { partitionDetails } = await describeTopic(cluster, topic.name);
  expect(partitionDetails).toMatchObject([
    { earliest: "4", end: "10" },
    { earliest: "0", end: "5" },
  ]);
});

test("JSON is sent byte for byte, and null, empty and 'null' stay apart", async () => {
  const topic = await newTopic(cluster);
  const json = '{ "id": 9007199254740993, "t": 48.0 }';
  const produced = await produce(topic, [
    { value: { format: "json", text: json }, headers: [{ name: "h", value: "1" }] },
    { key: { format: "bytes", text: "AP8=" }, value: null },
    { value: "" },
    { value: "null" },
  ]);

  expect(produced.records).toEqual(numbered(4).map((offset) => ({ partition: 0, offset })));
  const records = await readAll(cluster, topic);
  expect(valuesOf(records)).toEqual([json, null, "", "null"]);
  expect(records[0].headers).toEqual([{ name: "h", value: Buffer.from("1") }]);
  expect(records[1].key).toEqual(Buffer.from([0, 255]));
});

test.each([
  [{ value: { format: "json", text: "{oops" } }, /^The value of record 2 is not valid JSON/],
  [{ key: { format: "bytes", text: "!" }, value: "" }, /^The key of record 2 is not valid base64/],
  [{ value: "", partition: 7 }, /^Record 2 names partition 7, but .* has only partition 0/],
])("a bad record is named and nothing is written: %j", async (bad, message) => {
  const topic = await newTopic(cluster);
  const error = await failureOf(produce(topic, [{ value: "good" }, bad]));

  expect(error.kind).toBe("invalid");
  expect(error.message).toMatch(message);
  expect(await readAll(cluster, topic)).toEqual([]);
});
