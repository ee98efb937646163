import fc from "fast-check";
import { expect } from "vitest";
import {
  closing,
  EVERYTHING,
  newTopic,
  numbered,
  openFeed,
  readAll,
  sharedCluster,
  valuesOf,
} from "@/test/support/kafka";
import { confluent, confluentTest } from "@/test/support/kafka-confluent";
import { listOffsets } from "./offsets";
import { Producer } from "./producer";
import { Reader } from "./reader";

const cluster = sharedCluster();
const CODECS = ["gzip", "snappy", "lz4", "zstd"];

const fromLatin1 = (text) => (text === null ? null : Buffer.from(text, "latin1"));
const toLatin1 = (bytes) => bytes?.toString("latin1") ?? null;

/** A record as confluent.py writes it. */
const plain = ({ timestamp, key, value, headers }) => ({
  timestamp,
  key: toLatin1(key),
  value: toLatin1(value),
  headers: headers.map(({ name, value }) => [name, toLatin1(value)]),
});

const now = Date.now();
const SAMPLE = [
  { timestamp: now, key: null, value: "", headers: [] },
  { timestamp: now - 2 ** 33, key: "", value: null, headers: [] },
  {
    timestamp: now + 1,
    key: "\u0000\u00ff",
    value: "x".repeat(200_000),
    headers: [
      ["same", "1"],
      ["same", null],
      ["żółć", ""],
    ],
  },
  ...numbered(2000).map((n) => ({ timestamp: now, key: n, value: `{"n":${n}}`, headers: [] })),
];
const KEEP_FOREVER = { "retention.ms": "-1" };

for (const codec of ["none", ...CODECS]) {
  confluentTest(`reads what librdkafka wrote (${codec})`, async () => {
    const topic = await newTopic(cluster, 1, KEEP_FOREVER);
    const config = { "compression.type": codec };
    await confluent("write", { topic: topic.name, records: SAMPLE, config });
    expect((await readAll(cluster, topic)).map(plain)).toEqual(SAMPLE);
  });

  confluentTest(`librdkafka reads what Weir wrote (${codec})`, async () => {
    const topic = await newTopic(cluster, 1, KEEP_FOREVER);
    await new Producer(cluster, { compression: codec }).send(
      SAMPLE.map(({ timestamp, key, value, headers }) => ({
        topic: topic.name,
        timestamp,
        key: fromLatin1(key),
        value: fromLatin1(value),
        headers: headers.map(([name, value]) => ({ name, value: fromLatin1(value) })),
      })),
    );
    const expected = SAMPLE.map((record, offset) => ({ ...record, offset }));
    expect(await confluent("read", { topic: topic.name })).toEqual(expected);
  });
}

for (const codec of CODECS) {
  confluentTest(`reads what the broker's Java library compressed (${codec})`, async () => {
    const topic = await newTopic(cluster, 1, { ...KEEP_FOREVER, "compression.type": codec });
    await confluent("write", { topic: topic.name, records: SAMPLE });
    expect((await readAll(cluster, topic)).map(plain)).toEqual(SAMPLE);
  });
}

confluentTest("the broker's time replaces the producer's where the topic says so", async () => {
  const topic = await newTopic(cluster, 1, { "message.timestamp.type": "LogAppendTime" });
  await confluent("write", { topic: topic.name, records: SAMPLE.slice(0, 2) });
  const theirs = await confluent("read", { topic: topic.name });

  const times = (await readAll(cluster, topic)).map(({ timestamp }) => timestamp);
  expect(times).toEqual(theirs.map(({ timestamp }) => timestamp));
  expect(times[1]).toBeGreaterThan(now);
});

confluentTest("a batch of 200,000 records is read in one take", async () => {
  const topic = await newTopic(cluster, 1, { "max.message.bytes": "10000000" });
  const values = numbered(200_000);
  await confluent("write", {
    topic: topic.name,
    records: values.map((value) => ({ value })),
    config: {
      "batch.num.messages": 200_000,
      "batch.size": 10_000_000,
      "message.max.bytes": 10_000_000,
      "linger.ms": 50_000,
    },
  });
  // A buffer this small fetches one batch at a time.
  const feed = openFeed(closing(new Reader(cluster, { maxBufferedBytes: 1000 })), topic);

  await feed.ready();
  expect(valuesOf(feed.take(EVERYTHING).records).join()).toBe(values.join());
});

confluentTest("interleaved transactions read as committed from every offset", async () => {
  const topic = await newTopic(cluster);
  const step = fc.record({
    producer: fc.integer({ min: 0, max: 2 }),
    count: fc.integer({ min: 1, max: 3 }),
    end: fc.constantFrom(null, null, "commit", "abort"),
    // The bytes of an abort marker's key, which must not be taken for one.
    key: fc.constantFrom(null, "\0\0\0\0"),
  });
  const steps = [
    ...fc.sample(step, { seed: 11, numRuns: 45 }),
    ...[0, 1, 2].map((producer) => ({ producer, count: 1, end: "abort" })),
  ].map((one, index) => ({ ...one, values: numbered(one.count, index * 10) }));
  await confluent("write_transactions", { topic: topic.name, steps });
  const isCommitted = ({ producer }, index) =>
    steps.slice(index).find((later) => later.producer === producer && later.end).end === "commit";
  const committed = steps.filter(isCommitted).flatMap(({ values }) => values);
  const at = [{ topic: topic.name, partition: 0 }];
  const end = steps.reduce((sum, { count, end }) => sum + count + (end ? 1 : 0), 0);
  await expect.poll(() => listOffsets(cluster, at, "stable")).toEqual([end]);

  const theirs = await confluent("read", { topic: topic.name });
  expect(theirs.map(({ value }) => value)).toEqual(committed);
  expect(committed.length).toBeGreaterThan(10);
  for (let from = 0; from <= end; from++) {
    const expected = theirs.filter(({ offset }) => offset >= from).map(({ value }) => value);
    expect(valuesOf(await readAll(cluster, topic, 0, from)), `from ${from}`).toEqual(expected);
  }
});

confluentTest("the position passes a marker, and stops at an open transaction", async () => {
  const topic = await newTopic(cluster);
  await confluent("write_transactions", {
    topic: topic.name,
    steps: [
      { producer: 0, values: ["a", "b", "c"], end: "commit" },
      { producer: 0, values: ["open"] },
    ],
  });
  const feed = openFeed(closing(new Reader(cluster)), topic);

  await feed.ready();
  expect(feed.take({ ...EVERYTHING, stopAt: 3 }).nextOffset).toBe(3);
  await feed.ready();
  expect(feed.take(EVERYTHING)).toEqual({ records: [], bytes: 0, nextOffset: 4 });
  expect(feed.stableEnd).toBe(4);
  const at = [{ topic: topic.name, partition: 0 }];
  expect(await listOffsets(cluster, at, "stable")).toEqual([4]);
  expect(await listOffsets(cluster, at, "end")).toEqual([5]);
});

confluentTest("keys go to the partitions that Java's hash gives them", async () => {
  const topic = await newTopic(cluster, 7);
  const keys = fc
    .sample(fc.uint8Array({ minLength: 1, maxLength: 20 }), { seed: 5, numRuns: 300 })
    .map((key) => Buffer.from(key));
  const theirs = await confluent("write", {
    topic: topic.name,
    records: keys.map((key) => ({ key: toLatin1(key) })),
    config: { partitioner: "murmur2_random" },
  });

  const records = keys.map((key) => ({ topic: topic.name, key, value: null }));
  const ours = await new Producer(cluster).send(records);
  expect(ours.map(({ partition }) => partition)).toEqual(theirs);
});
