import { expect, test } from "vitest";
import { createTopic, deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { RedriveStore } from "@/server/store/redrive-store";
import { loadedJob, send } from "@/test/support/audit";
import { onEachDatabase } from "@/test/support/databases";
import { PATIENTLY } from "@/test/support/jobs";
import { newTopic, sharedCluster } from "@/test/support/kafka";
import { auditOperations } from "./operations";

const cluster = sharedCluster();

async function topicOf(values) {
  const topic = await newTopic(cluster);
  await send(cluster, topic, values);
  return topic;
}

onEachDatabase((db) => {
  const textsOf = async (job, columns) =>
    (await db.select(columns, job.table)).map((row) => row.join(" "));

  /** Starts a reload in a console that dies just after its first DELETE. */
  async function crashAfterRemoving(job, range) {
    let hasRemoved = false;
    const dying = Object.create(db.database);
    dying.rows = async (sql, values) => {
      const rows = await db.database.rows(sql, values);
      if (!sql.startsWith("DELETE")) return rows;
      hasRemoved = true;
      return new Promise(() => {});
    };
    await auditOperations({ ...job.context, database: () => dying }).startReload(job.name, range);
    await expect.poll(() => hasRemoved, PATIENTLY).toBe(true);
  }

  test("the range gets the fixed mapping, and nothing outside it changes", async () => {
    const topic = await topicOf([
      { n: 0, t: "1" },
      { n: 1, t: "2" },
      { n: 2, t: "3" },
      { n: 3, t: "x" },
      { t: "5" },
      { n: 5, t: "6" },
    ]);
    const table = db.tableName();
    const job = await loadedJob(
      cluster,
      db,
      topic,
      { transforms: [{ compute: "v", as: "10 / (n - 1)" }] },
      table,
    );
    expect((await job.verify()).counts).toMatchObject({ deadLetters: 1 });
    job.edit({
      transforms: [{ filter: "t <> '3'" }, { compute: "v", as: "CAST(t AS INT) * 100" }],
    });

    const range = { firstOffset: "1", lastOffset: "4" };
    expect(await job.preview(range)).toMatchObject({ refusal: null, recordsAtMost: 4, rows: 3 });
    expect(await job.reload(range)).toMatchObject({
      state: "done",
      counts: { records: 4, rowsWritten: 2, rowsRemoved: 2, deadLetters: 1, skipped: 1 },
    });
    expect(await textsOf(job, "kafka_offset, v")).toEqual([
      "0 -10",
      "1 200",
      "4 500",
      expect.stringMatching(/^5 2/),
    ]);
    expect((await job.verify(range)).counts).toEqual({
      records: 4,
      matches: 2,
      deadLetters: 1,
      skipped: 1,
    });
    expect(job.context.timeline.list(job.name)[0].message).toMatch(/Reloaded 4 records/);

    // Had its old dead letter stayed, that would excuse the missing row.
    await job.damage("DELETE FROM TABLE WHERE kafka_offset = 1");
    expect(await job.trace(1)).toMatchObject({ outcome: "missing" });
  });

  test("a corrected event time moves the row, within its partition or to another", async () => {
    const topic = await topicOf([
      { ts: "2026-03-01T10:00:00Z", right: "2026-03-02T10:00:00Z" },
      { ts: "2026-03-01T10:00:00Z", right: "2026-04-02T10:00:00Z" },
    ]);
    const job = await loadedJob(cluster, db, topic, { destination: { eventTime: "ts" } });
    job.edit({ transforms: [{ compute: "ts", as: "`right`" }] });
    await job.reload();
    expect(await textsOf(job, "ts")).toEqual(["2026-03-02T10:00:00Z", "2026-04-02T10:00:00Z"]);
  });

  test("after a crash it goes on, and a key's older record returns in place of a removed row", async () => {
    const topic = await topicOf([
      { id: "a", real: "a", v: "old a" },
      { id: "b", real: "b", v: "old b" },
      { id: "a", real: "c", v: "misfiled" },
      { id: "b", real: "b", v: "new b" },
      { id: "b", real: "b", v: "newest b" },
    ]);
    const job = await loadedJob(cluster, db, topic, { destination: { key: ["id"] } });
    job.edit({ transforms: [{ compute: "id", as: "`real`" }] });

    await crashAfterRemoving(job, { firstOffset: "2", lastOffset: "3" });
    expect(await textsOf(job, "id, v")).toEqual(["b newest b"]);
    await expect(job.reload()).rejects.toThrow(/being reloaded/);
    await expect(job.verify()).rejects.toThrow(/being reloaded/);

    auditOperations(job.context);
    expect(await job.reloaded()).toMatchObject({ state: "done", counts: { restored: 1 } });
    expect(await textsOf(job, "id, v")).toEqual(["a old a", "b newest b", "c misfiled"]);
    expect((await job.verify()).counts).toEqual({ records: 5, matches: 3, replaced: 2 });
  });

  test("records that expire while the console is down are reported", async () => {
    const topic = await topicOf([{ n: 0 }, { n: 1 }, { n: 2 }]);
    const job = await loadedJob(cluster, db, topic);
    job.edit({ transforms: [{ filter: "n <> 1" }] });
    await crashAfterRemoving(job, {});
    await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 1 });

    auditOperations(job.context);
    expect(await job.reloaded()).toMatchObject({
      state: "incomplete",
      losses: [expect.stringMatching(/offsets 0 to 0/)],
    });
    expect(await textsOf(job, "n")).toEqual(["0", "2"]);
  });

  test("a range that Kafka no longer holds is refused", async () => {
    const start = Date.now();
    const topic = await newTopic(cluster);
    for (const n of [0, 1, 2]) await send(cluster, topic, [{ n }], 0, { timestamp: start + n });
    const job = await loadedJob(cluster, db, topic);
    const refusalOf = async (range) => (await job.preview(range)).refusal;
    await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 1 });

    for (const range of [{}, { firstOffset: "0" }, { since: new Date(start).toISOString() }])
      expect(await refusalOf(range)).toMatch(/starts at offset 1/);
    expect(await refusalOf({ since: new Date(start + 1).toISOString() })).toBeNull();
    expect(await refusalOf({ firstOffset: "3" })).toMatch(/no record/);
    await expect(job.reload()).rejects.toThrow(/no longer holds/);

    await deleteTopic(cluster, topic.name);
    await expect
      .poll(() => createTopic(cluster, { name: topic.name, partitions: 1 }), PATIENTLY)
      .toBeUndefined();
    await send(cluster, topic, [{ n: 7 }]);
    expect(await refusalOf({})).toMatch(/created again/);
    expect(await textsOf(job, "n")).toEqual(["0", "1", "2"]);
  });

  test("a record whose new row the database refuses loses its old one", async () => {
    const table = await db.createTable(
      `id BIGINT PRIMARY KEY, v BIGINT CHECK (v < 100), kafka_topic TEXT, kafka_generation INTEGER,
       kafka_partition INTEGER, kafka_offset BIGINT, kafka_timestamp TIMESTAMPTZ`,
    );
    const topic = await topicOf([
      { id: 1, v: 1 },
      { id: 2, v: 2 },
      { id: 2, v: 50 },
    ]);
    const job = await loadedJob(cluster, db, topic, {}, table);
    job.edit({ transforms: [{ compute: "v", as: "v * 10" }] });
    await job.reload();
    expect(await textsOf(job, "id, v")).toEqual(["1 10", "2 20"]);
    expect((await job.verify()).counts).toEqual({ records: 3, matches: 2, deadLetters: 1 });
  });

  test("a dead letter that a reload sets aside again is not a rewind's second reading", async () => {
    const topic = await topicOf([{ n: 0 }, "junk"]);
    const job = await loadedJob(cluster, db, topic);
    await job.verify();
    const ledger = new RedriveStore(job.context.sqliteStore, job.name);
    ledger.expectSecondReading([
      { topic: topic.name, generation: 0, partition: 0, from: 0, to: 2 },
    ]);
    await job.reload();
    expect(ledger.settled()).toMatchObject({ replaced: 0 });
  });

  test("a table without origin columns is refused", async () => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, v TEXT");
    const job = await loadedJob(cluster, db, await topicOf([{ id: 1 }]), {}, table);
    expect(await job.preview()).toMatchObject({
      refusal: expect.stringMatching(/no origin/),
      rows: null,
    });
  });
});
