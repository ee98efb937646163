import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Producer } from "@/server/kafka/producer";
import { connectionsTo, runJobFile } from "./support/console";
import { onEachDatabase } from "./support/databases";
import { countsOf, deadLettersOf, PATIENTLY, specFor } from "./support/jobs";
import { closing, newTopic, sharedCluster } from "./support/kafka";

const KILLS = 20;
const RECORDS_PER_ROUND = 3000;
const KEYS = 5000;
const cluster = sharedCluster();

/** Updates of a few keys, with a broken record and a tombstone now and then. */
class Feed {
  rows = new Map();
  counts = { read: 0, written: 0, deadLetters: 0, skipped: 0 };
  producer = closing(new Producer(cluster));

  constructor(private topic) {}

  async send(count) {
    const records = Array.from({ length: count }, () => {
      const sequence = this.counts.read++;
      const id = (sequence * 7919) % KEYS;
      return {
        topic: this.topic.name,
        key: Buffer.from(String(id)),
        value: this.valueOf(id, sequence),
      };
    });
    await this.producer.send(records);
  }

  private valueOf(id, sequence) {
    if (sequence % 1009 === 1008) {
      this.counts.skipped++;
      return null;
    }
    if (sequence % 499 === 498) {
      this.counts.deadLetters++;
      return Buffer.from(`{"id":${id},"sequence":`);
    }
    this.counts.written++;
    this.rows.set(id, sequence);
    return Buffer.from(`{"id":${id},"sequence":${sequence}}`);
  }
}

onEachDatabase((db) => {
  async function setUp() {
    const topic = await newTopic(cluster, 3);
    const feed = new Feed(topic);
    const spec = specFor(topic.name, db.tableName(), {
      destination: { key: ["id"] },
      batch: { maxRecords: 100 },
    });
    const read = async () => (await countsOf(cluster, spec)).read;

    async function expectExactResult() {
      const expected = [...feed.rows].sort((a, b) => a[0] - b[0]).map((row) => row.map(String));
      expect(await db.select("id, sequence", spec.destination.table)).toEqual(expected);
      const { written, replaced, rows, ...counts } = await countsOf(cluster, spec);
      expect({ ...counts, written: written + replaced }).toEqual(feed.counts);
      expect(rows).toBe(feed.counts.written);
      const origins = (await deadLettersOf(cluster, spec)).map(
        ({ partition, offset }) => `${partition}/${offset}`,
      );
      expect(new Set(origins).size).toBe(feed.counts.deadLetters);
    }
    return {
      feed,
      read,
      expectExactResult,
      run: (...flags) => runJobFile(spec, connectionsTo(db.url), ...flags),
    };
  }

  test("a job killed twenty times ends with exactly the right table and counts", async () => {
    const { feed, read, run, expectExactResult } = await setUp();
    let killsWithBacklog = 0;
    for (const lateByMs of fc.sample(fc.noBias(fc.nat(40)), { seed: 20, numRuns: KILLS })) {
      await feed.send(RECORDS_PER_ROUND);
      const before = await read();
      const weir = run();
      await expect.poll(read, { ...PATIENTLY, interval: 5 }).toBeGreaterThan(before);
      await delay(lateByMs);
      await weir.stop("SIGKILL");
      if ((await read()) < feed.counts.read) killsWithBacklog++;
    }

    expect(await run("--to-end").finished).toBe(0);
    await expectExactResult();
    expect(killsWithBacklog).toBeGreaterThan(KILLS / 2);
  }, 240_000);

  test("a process frozen past its session changes nothing when it wakes", async () => {
    const { feed, read, run, expectExactResult } = await setUp();
    await feed.send(4 * KEYS);
    const frozen = run();
    await expect.poll(read, { ...PATIENTLY, interval: 5 }).toBeGreaterThan(0);
    frozen.child.kill("SIGSTOP");

    expect(await run("--to-end").finished).toBe(0);
    frozen.child.kill("SIGCONT");
    await feed.send(10);
    await expect.poll(read, PATIENTLY).toBe(feed.counts.read);
    expect(await frozen.stop()).toBe(0);
    await expectExactResult();
  }, 120_000);
});
