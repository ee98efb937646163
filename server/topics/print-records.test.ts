import fc from "fast-check";
import { expect, test } from "vitest";
import { PrintQuery } from "@/lib/schemas/records";
import { deleteRecords } from "@/server/kafka/admin";
import { Producer } from "@/server/kafka/producer";
import { failureOf, newTopic, numbered, sendValues, sharedCluster } from "@/test/support/kafka";
import { confluent, confluentTest } from "@/test/support/kafka-confluent";
import { printRecords } from "./print-records";

const cluster = sharedCluster();

async function collect(printed) {
  const parts = [];
  for await (const part of printed) parts.push(part);
  const lines = parts.flat();
  const records = lines.filter(({ type }) => type === "record");
  return { records, values: records.map(({ value }) => value?.text), done: lines.at(-1) };
}

const start = (topic, query = {}, signal = undefined) =>
  printRecords(cluster, topic.name, PrintQuery.parse(query), signal);
const print = async (topic, query) => collect(await start(topic, query));

/** Sends the values one millisecond apart, each to the partition chosen for its index. */
function sendTimed(topic, values, partitionOf) {
  const since = Date.now() - values.length;
  return new Producer(cluster).send(
    values.map((value, index) => ({
      topic: topic.name,
      partition: partitionOf(index),
      key: null,
      value: Buffer.from(value),
      timestamp: since + index,
    })),
  );
}

test("any query gives what filtering and sorting the whole topic would", async () => {
  const topic = await newTopic(cluster, 5);
  const values = numbered(30_000);
  // Skewed, with partition 4 empty and the newest 300 records all in partition 3.
  await sendTimed(topic, values, (n) => (n >= 29_700 ? 3 : [0, 0, 0, 1, 0, 2, 0, 1][n % 8]));

  const queries = fc.record({
    from: fc.constantFrom("beginning", "newest"),
    limit: fc.constantFrom(1, 2, 100, 301, 12_000, 50_000),
    contains: fc.constantFrom(undefined, "7", "123", "29999", "absent"),
  });
  for (const query of fc.sample(queries, { seed: 3, numRuns: 25 })) {
    const matching = values.filter((value) => value.includes(query.contains ?? ""));
    if (query.from === "newest") matching.reverse();
    const printed = await print(topic, query);

    expect(printed.values, JSON.stringify(query)).toEqual(matching.slice(0, query.limit));
    expect(printed.done).toMatchObject({ matched: printed.values.length, unreadable: [] });
    if (matching.length > query.limit) expect(printed.done.stoppedBy).toBe("limit");
    if (matching.length < query.limit) {
      expect(printed.done).toMatchObject({ stoppedBy: "end", scanned: values.length });
    }
  }
});

test("an empty topic ends at once, and a missing one is refused before any line", async () => {
  const { done } = await print(await newTopic(cluster, 3));
  expect(done).toEqual({ type: "done", scanned: 0, matched: 0, stoppedBy: "end", unreadable: [] });
  expect(await failureOf(start({ name: "no-such-topic" }))).toMatchObject({ kind: "not-found" });
});

test("`contains` looks in keys, headers and the part of a value that is cut", async () => {
  const topic = await newTopic(cluster);
  const record = (fields) => ({ topic: topic.name, key: null, value: null, ...fields });
  await new Producer(cluster).send([
    record({ key: Buffer.from("a needle") }),
    record({ value: Buffer.from("hay") }),
    record({ headers: [{ name: "needle", value: null }] }),
    record({ headers: [{ name: "h", value: Buffer.from("needle") }] }),
    record({ value: Buffer.from(`${"x".repeat(100_000)}needle`) }),
  ]);

  const { records } = await print(topic, { contains: "needle" });
  expect(records.map(({ offset }) => offset)).toEqual(["0", "2", "3", "4"]);
  expect(records[0]).toMatchObject({ key: { format: "text", text: "a needle" }, value: null });
  expect(records[3].value.cutFromBytes).toBe(100_006);
});

test("newest first loses nothing when a window holds more than a page", async () => {
  const topic = await newTopic(cluster);
  const values = numbered(120).map((n) => n.padEnd(40_000, Number(n) % 3 ? "." : "-"));
  await sendValues(cluster, topic, values);

  const { records, done } = await print(topic, { from: "newest", limit: 500, contains: "." });
  expect(records.map(({ offset }) => offset)).toEqual(
    numbered(120)
      .filter((n) => Number(n) % 3)
      .reverse(),
  );
  expect(done.scanned).toBe(120);
});

confluentTest("the newest records are found behind a long aborted transaction", async () => {
  const topic = await newTopic(cluster);
  await confluent("write_transactions", {
    topic: topic.name,
    steps: [
      { producer: 0, values: ["a", "b", "c"], end: "commit" },
      { producer: 0, values: numbered(5000), end: "abort" },
    ],
  });

  expect((await print(topic, { from: "newest", limit: 2 })).values).toEqual(["c", "b"]);
  const all = await print(topic);
  expect(all.values).toEqual(["a", "b", "c"]);
  expect(all.done.stoppedBy).toBe("end");
});

test("a partition that cannot be read is named, and the others are printed", async () => {
  const topic = await newTopic(cluster, 2);
  await sendTimed(topic, numbered(6), (n) => n % 2);
  const printed = await start(topic);
  await deleteRecords(cluster, { topic: topic.name, partition: 1, offset: 2 });

  const { values, done } = await collect(printed);
  expect(values).toEqual(["0", "2", "4"]);
  expect(done.unreadable).toEqual([{ partition: 1, reason: expect.stringContaining("expired") }]);
});

test("an abort ends the lines without claiming to be done", async () => {
  const topic = await newTopic(cluster);
  await sendValues(cluster, topic, numbered(20_000));
  const leaving = new AbortController();

  const parts = [];
  for await (const part of await start(topic, { limit: 20_000 }, leaving.signal)) {
    parts.push(part);
    leaving.abort();
  }
  expect(parts).toHaveLength(1);
  expect(parts[0].some(({ type }) => type === "done")).toBe(false);
});
