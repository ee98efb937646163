import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  closing,
  EVERYTHING,
  failureOf,
  newTopic,
  numbered,
  openFeed,
  recordsFor,
  sendValues,
  sharedCluster,
  takeCount,
  valuesOf,
} from "@/test/support/kafka";
import { createTopic, deleteRecords, deleteTopic } from "./admin";
import { Channel } from "./network/channel";
import { Producer } from "./producer";
import { readRanges } from "./read-range";
import { Reader } from "./reader";

const cluster = sharedCluster();
const newReader = (options) => closing(new Reader(cluster, options));
/** Well short of a long poll, and long enough for a busy machine. */
const promptly = () => AbortSignal.timeout(2500);

function watchFetches() {
  const send = vi.spyOn(Channel.prototype, "send");
  onTestFinished(() => send.mockRestore());
  return () => send.mock.calls.filter(([api]) => api.name === "Fetch").map(([, fetch]) => fetch);
}

const untilLongPoll = (fetches) =>
  expect.poll(() => fetches().at(-1)?.maxWaitMs, { timeout: 10_000 }).toBeGreaterThan(1000);

test.each(["none", "gzip", "zstd"])("limits hold inside a batch (%s)", async (compression) => {
  const topic = await newTopic(cluster);
  const values = numbered(50).map((n) => n.padStart(100));
  await new Producer(cluster, { compression }).send(recordsFor(topic, values));
  const feed = openFeed(newReader(), topic, 0, 5);
  await feed.ready();
  const take = (limits) => feed.take({ ...EVERYTHING, ...limits });
  const offsetsOf = ({ records }) => records.map(({ offset }) => offset);

  expect(offsetsOf(take({ maxRecords: 2 }))).toEqual([5, 6]);
  const byBytes = take({ maxBytes: 350 });
  expect(offsetsOf(byBytes)).toEqual([7, 8, 9]);
  expect(byBytes.bytes).toBeGreaterThan(300);
  expect(offsetsOf(take({ maxBytes: 1 }))).toEqual([10]);
  expect(offsetsOf(take({ stopAt: 13 }))).toEqual([11, 12]);
  expect(take({ stopAt: 13 })).toEqual({ records: [], bytes: 0, nextOffset: 13 });
  expect(valuesOf(take({}).records)).toEqual(values.slice(13));
  expect([feed.position, feed.stableEnd]).toEqual([50, 50]);
});

test("many small zstd batches come in one take", async () => {
  const topic = await newTopic(cluster);
  const producer = new Producer(cluster, { compression: "zstd" });
  for (const value of numbered(30)) await producer.send(recordsFor(topic, [value]));
  const feed = openFeed(newReader(), topic);

  await feed.ready();
  expect(valuesOf(feed.take(EVERYTHING).records)).toEqual(numbered(30));
});

test("an idle reader sends one long poll, which a new record ends", async () => {
  const topic = await newTopic(cluster, 3);
  const fetches = watchFetches();
  const reader = newReader();
  const feeds = [0, 1, 2].map((partition) => openFeed(reader, topic, partition));
  await untilLongPoll(fetches);
  const before = fetches().length;
  await expect(feeds[1].ready(AbortSignal.timeout(300))).rejects.toThrow(/timeout/);
  expect(fetches()).toHaveLength(before);

  await Promise.all([feeds[1].ready(promptly()), sendValues(cluster, topic, ["new"], 1)]);
  expect(valuesOf(feeds[1].take(EVERYTHING).records)).toEqual(["new"]);
});

test("a feed that is opened, or regains room, does not wait behind a long poll", async () => {
  const topic = await newTopic(cluster, 2);
  const values = numbered(6).map((n) => n.padEnd(100_000));
  for (const value of values) await sendValues(cluster, topic, [value], 1);
  const fetches = watchFetches();
  const reader = newReader({ maxBufferedBytes: 400_000 });
  openFeed(reader, topic, 0);
  await untilLongPoll(fetches);

  const busy = openFeed(reader, topic, 1);
  await busy.ready(promptly());
  await untilLongPoll(fetches);
  const taken = busy.take(EVERYTHING).records.length;
  expect(taken).toBeLessThan(values.length);
  await busy.ready(promptly());
  expect(valuesOf(await takeCount(busy, values.length - taken))).toEqual(values.slice(taken));
});

test("memory stays bounded, and untouched feeds starve nobody", async () => {
  const partitions = numbered(40).map(Number);
  const topic = await newTopic(cluster, partitions.length);
  const values = numbered(100).map((n) => n.padEnd(1000));
  const records = partitions.flatMap((partition) => recordsFor(topic, values, partition));
  for (const _ of [1, 2]) await new Producer(cluster).send(records);
  // Ten batches fill the buffer, and each is four times a feed's share of it.
  const maxBufferedBytes = 1_000_000;
  const reader = newReader({ maxBufferedBytes });
  const feeds = partitions.map((partition) => openFeed(reader, topic, partition));

  let mostBytes = 0;
  for (const feed of feeds) {
    await takeCount(feed, 1);
    mostBytes = Math.max(mostBytes, reader.bufferedBytes);
  }
  expect(mostBytes).toBeGreaterThan(maxBufferedBytes / 2);
  // One reply can arrive before the overflow is evicted.
  expect(mostBytes).toBeLessThan(maxBufferedBytes * 1.25);

  for (const rest of await Promise.all(feeds.map((feed) => takeCount(feed, 199)))) {
    expect(valuesOf(rest)).toEqual([...values, ...values].slice(1));
    expect(rest[0].value.buffer.byteLength).toBeLessThan(110_000);
  }
});

test("a position outside the log is reported, never reset", async () => {
  const topic = await newTopic(cluster);
  await sendValues(cluster, topic, numbered(60));
  await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 40 });
  const place = `partition 0 of topic "${topic.name}"`;

  const expired = openFeed(newReader(), topic, 0, 10);
  for (const _ of ["first", "again"]) {
    expect(await failureOf(expired.ready())).toMatchObject({
      kind: "conflict",
      message: `Position 10 in ${place} has expired: the log now holds offsets 40 to 59, so 30 offsets were lost.`,
    });
  }
  expect(expired.position).toBe(10);
  expect(await failureOf(openFeed(newReader(), topic, 0, 61).ready())).toMatchObject({
    kind: "conflict",
    message: `Position 61 in ${place} lies past the end of the log, which now holds offsets 40 to 59.`,
  });
});

test("a deleted topic fails its own feed, and a re-created one is not read", async () => {
  const [doomed, other] = [await newTopic(cluster), await newTopic(cluster)];
  await sendValues(cluster, doomed, numbered(20));
  const reader = newReader();
  const [feed, otherFeed] = [openFeed(reader, doomed), openFeed(reader, other)];
  await takeCount(feed, 20);

  await deleteTopic(cluster, doomed.name);
  expect(await failureOf(feed.ready())).toMatchObject({ kind: "not-found" });
  await createTopic(cluster, { name: doomed.name, partitions: 1 });
  await sendValues(cluster, doomed, numbered(30));
  expect(await failureOf(feed.ready())).toMatchObject({
    kind: "conflict",
    message: expect.stringContaining("deleted and created again"),
  });

  await sendValues(cluster, other, ["unharmed"]);
  expect(valuesOf(await takeCount(otherFeed, 1))).toEqual(["unharmed"]);
});

test("a topic that is re-created between two fetches is noticed", async () => {
  const topic = await newTopic(cluster);
  for (const value of numbered(4)) await sendValues(cluster, topic, [value]);
  // So small that the feed holds one batch, and no request is out while the topic is replaced.
  const feed = openFeed(newReader({ maxBufferedBytes: 100 }), topic);
  await feed.ready();
  await deleteTopic(cluster, topic.name);
  await createTopic(cluster, { name: topic.name, partitions: 1 });
  await sendValues(cluster, topic, numbered(30, 100));

  expect(valuesOf(feed.take(EVERYTHING).records)).toEqual(["0"]);
  expect(await failureOf(feed.ready())).toMatchObject({ kind: "conflict" });
});

test("closing rejects whoever is waiting", async () => {
  const reader = newReader();
  const waiting = failureOf(openFeed(reader, await newTopic(cluster)).ready());
  await sleep(0);
  reader.close();
  expect(await waiting).toMatchObject({ kind: "unavailable" });
});

test("ranges are read exactly, and one that fails spares the others", async () => {
  const topic = await newTopic(cluster, 20);
  const all = topic.partitions.map(({ partition }) => partition);
  await new Producer(cluster).send(all.flatMap((one) => recordsFor(topic, numbered(10), one)));
  await deleteRecords(cluster, { topic: topic.name, partition: 1, offset: 5 });
  const range = (partition, from, to) => ({
    topic: topic.name,
    topicId: topic.id,
    partition,
    from,
    to,
  });
  const ranges = [...all.map((one) => range(one, 2, 4)), range(0, 8, 10), range(2, 7, 7)];

  const found = all.map(() => []);
  for await (const part of readRanges(cluster, ranges)) {
    found[part.partition].push(...(part.error ? [part.error.kind] : valuesOf(part.records)));
  }
  expect(found).toEqual([
    ["2", "3", "8", "9"],
    ["conflict"],
    ...all.slice(2).map(() => ["2", "3"]),
  ]);
});
