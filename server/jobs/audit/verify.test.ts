import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import { openPipeline } from "@/server/ingest/pipeline";
import { startRedrive } from "@/server/jobs/repair/redrive";
import { deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { loadedJob, send } from "@/test/support/audit";
import { onEachDatabase } from "@/test/support/databases";
import { startIngest } from "@/test/support/jobs";
import { newTopic, sharedCluster } from "@/test/support/kafka";

const cluster = sharedCluster();
const KEYED = { destination: { key: ["id"] } };
const summaryOf = ({ findings }) => findings.map(({ kind, origin }) => `${kind} ${origin.offset}`);

async function topicOf(values, partitions = 1) {
  const topic = await newTopic(cluster, partitions);
  await send(cluster, topic, values);
  return topic;
}

onEachDatabase((db) => {
  test.each([
    ["wiki-changes.jsonl", { records: 20, matches: 19, deadLetters: 1 }],
    ["host-metrics.jsonl", { records: 21, matches: 21 }],
    ["lorawan-uplinks.jsonl", { records: 16, matches: 16 }],
    ["otlp-logs.jsonl", { records: 15, matches: 15 }],
    ["order-events.jsonl", { records: 20, matches: 19, deadLetters: 1 }],
    ["meter-batches.jsonl", { records: 15, matches: 13, deadLetters: 1, skipped: 1 }],
    ["taxi-trips.csv", { records: 25, matches: 21, deadLetters: 2, skipped: 2 }],
  ])("%s verifies", async (file, counts) => {
    const lines = readFileSync(`test/samples/${file}`, "utf8").trimEnd().split("\n");
    const job = await loadedJob(cluster, db, await topicOf(lines));
    expect(await job.verify()).toEqual({ counts, findings: [], notes: [] });
  });

  test("damage is listed column by column, to the last digit and inside objects", async () => {
    const record =
      '{"big":9007199254740993,"note":"","meta":{"big":9007199254740993,"tags":["a"]}}';
    const topic = await topicOf([...Array(5).fill(record), "junk", null]);
    const job = await loadedJob(cluster, db, topic);
    const meta = `'{"big":9007199254740992,"tags":["b"]}'::${db.isCrateDb ? "object" : "jsonb"}`;
    await job.damage("DELETE FROM TABLE WHERE kafka_offset = 1");
    await job.damage("UPDATE TABLE SET big = big - 1, note = NULL WHERE kafka_offset = 2");
    await job.damage(`UPDATE TABLE SET meta = ${meta} WHERE kafka_offset = 3`);
    await job.damage(
      `INSERT INTO TABLE (kafka_topic, kafka_generation, kafka_partition, kafka_offset) VALUES ('${topic.name}', 0, 0, 6)`,
    );

    const result = await job.verify();
    expect(result.counts).toEqual({
      records: 7,
      matches: 2,
      missing: 1,
      different: 2,
      deadLetters: 1,
      skipped: 1,
      unexplainedRows: 1,
    });
    expect(summaryOf(result)).toEqual(["missing 1", "different 2", "different 3", "unexplained 6"]);
    expect(result.findings.flatMap(({ differences }) => differences)).toEqual([
      { column: "big", expected: "9007199254740993", stored: "9007199254740992" },
      { column: "note", expected: '""', stored: "null" },
      { column: "meta.big", expected: "9007199254740993", stored: "9007199254740992" },
      { column: "meta.tags[0]", expected: '"a"', stored: '"b"' },
    ]);
    expect(summaryOf(await job.verify({ firstOffset: "2", lastOffset: "2" }))).toEqual([
      "different 2",
    ]);
    expect(await job.verify({ limit: 1 })).toMatchObject({ counts: result.counts, findings: [{}] });

    await deleteTopic(cluster, deadLetterTopicOfJob(job.name));
    await expect
      .poll(async () => summaryOf(await job.verify({ firstOffset: "5", lastOffset: "5" })))
      .toEqual(["missing 5"]);
  });

  test("a dead letter does not excuse a wrong row of its own record", async () => {
    const topic = await topicOf([{ n: 1 }, { n: 0 }]);
    const job = await loadedJob(cluster, db, topic, {
      transforms: [{ compute: "v", as: "10 / n" }],
    });
    job.edit({ transforms: [{ compute: "v", as: "n" }] });
    // As after a rewind, which writes the row and leaves the dead letter.
    const { spec } = job.context.store.get(job.name);
    const pipeline = await openPipeline(spec, { cluster, database: db.database });
    const record = {
      offset: 1,
      timestamp: 0,
      key: null,
      value: Buffer.from('{"n":7}'),
      headers: [],
    };
    await pipeline.write([record], { topic: topic.name, generation: 0, partition: 0 });

    expect(summaryOf(await job.verify({ firstOffset: "1" }))).toEqual(["different 1"]);
    expect(await job.trace(1)).toMatchObject({ outcome: "different" });
  });

  test("a redrive fails a verification, whose view of the table it would outrun", async () => {
    const job = await loadedJob(cluster, db, await topicOf([{ n: 1 }, "junk"]));
    const { signal } = new AbortController();
    const verifying = await job.audit.verify(job.name, { limit: 10 }, signal);
    for await (const _ of await startRedrive(job.context, job.name, { all: true }, signal));
    const types = [];
    for await (const lines of verifying) types.push(...lines.map(({ type }) => type));
    expect(types).toEqual(["progress", "failed"]);
  });

  test("rows whose records have expired are said to be unchecked", async () => {
    const topic = await topicOf([{ n: 0 }, { n: 1 }]);
    const job = await loadedJob(cluster, db, topic);
    await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 1 });
    expect((await job.verify()).notes).toEqual([expect.stringMatching(/not checked/)]);
    expect((await job.verify({ firstOffset: "1" })).notes).toEqual([]);
  });

  test("a range is cut by time and partition, and ends at the job's position", async () => {
    const topic = await newTopic(cluster, 2);
    const start = Date.now();
    for (const second of [0, 1, 2])
      await send(cluster, topic, [{ second }], 0, { timestamp: start + second * 1000 });
    await send(cluster, topic, [{ second: 0 }], 1, { timestamp: start });
    const job = await loadedJob(cluster, db, topic);
    await send(cluster, topic, [{ second: 9 }], 1);
    const at = (second) => new Date(start + second * 1000).toISOString();

    expect(await job.verify()).toMatchObject({
      counts: { records: 4, matches: 4 },
      notes: [expect.stringMatching(/1 offset after/)],
    });
    expect((await job.verify({ partition: 1 })).counts.records).toBe(1);
    expect((await job.verify({ partition: 0, since: at(1), until: at(2) })).counts.records).toBe(1);
    await expect(job.verify({ partition: 2 })).rejects.toThrow(/no partition 2/);
    await expect(job.verify({ topic: "other" })).rejects.toThrow(/does not read/);
    await expect(job.verify({ firstOffset: "2", lastOffset: "1" })).rejects.toThrow(/ends before/);
  });

  test("under a business key, newer records replace and a stale row is a fault", async () => {
    const topic = await topicOf(
      [
        { id: 1, v: "a" },
        { id: 1, v: "b" },
        { id: 2, v: "c" },
      ],
      2,
    );
    await send(cluster, topic, [{ id: 2, v: "d" }], 1, { timestamp: Date.now() + 1000 });
    const job = await loadedJob(cluster, db, topic, KEYED);
    expect((await job.verify()).counts).toEqual({ records: 4, matches: 2, replaced: 2 });

    await job.damage("UPDATE TABLE SET v = 'a', kafka_offset = 0 WHERE id = 1");
    expect((await job.verify()).findings).toMatchObject([
      {
        kind: "different",
        origin: { offset: "1" },
        key: [{ column: "id", value: "1" }],
        message: expect.stringMatching(/offset 0/),
      },
    ]);
  });

  test("every combination of two key columns in the table does not confuse the lookup", async () => {
    const grid = Array.from({ length: 900 }, (_, n) => ({
      a: `a${n % 30}`,
      b: (Math.floor(n / 30) + n) % 30,
    }));
    const job = await loadedJob(cluster, db, await topicOf(grid), {
      destination: { key: ["a", "b"] },
    });
    expect((await job.verify({ lastOffset: "29" })).counts).toEqual({ records: 30, matches: 30 });
  });

  test("without origin columns, the topic tells replaced and deleted from damaged", async () => {
    const table = await db.createTable(
      "id NUMERIC(10, 2), uid UUID, level REAL, code CHAR(4), v TEXT, made TEXT DEFAULT 'x', PRIMARY KEY (id)",
    );
    const uid = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11";
    const row = (id, v) => [`{"id":${id}}`, { id, v, uid, level: 0.1, code: "ab" }];
    const topic = await topicOf([
      row(1.5, "a"),
      row(2, "b"),
      row(3, "c"),
      row(1.5, "d"),
      ['{"id":2}', null],
    ]);
    const job = await loadedJob(cluster, db, topic, { source: { tombstones: "delete" } }, table);
    expect(await job.verify()).toEqual({
      counts: { records: 5, matches: 3, replaced: 2 },
      findings: [],
      notes: [expect.stringMatching(/no origin columns/)],
    });
    expect((await job.verify({ lastOffset: "1" })).counts).toEqual({ records: 2, replaced: 2 });

    await job.damage("UPDATE TABLE SET v = 'a' WHERE v = 'd'");
    await job.damage("DELETE FROM TABLE WHERE v = 'c'");
    await job.damage("INSERT INTO TABLE (id) VALUES (2)");
    expect(summaryOf(await job.verify()).sort()).toEqual([
      "different 3",
      "different 4",
      "missing 2",
    ]);
  });

  test("a flagged tombstone matches, and replaces the record before it", async () => {
    const topic = await topicOf([
      ['{"id":1}', { id: 1, v: "a" }],
      ['{"id":2}', { id: 2, v: "b" }],
      ['{"id":1}', null],
    ]);
    const job = await loadedJob(cluster, db, topic, { ...KEYED, source: { tombstones: "delete" } });
    expect((await job.verify()).counts).toEqual({ records: 3, matches: 2, replaced: 1 });
  });

  test("rows past retention are no fault while they wait to be dropped", async () => {
    const daysAgo = (days) => ({ ts: new Date(Date.now() - days * 86_400_000).toISOString() });
    const job = await loadedJob(cluster, db, await topicOf([daysAgo(0), daysAgo(100)]));
    job.edit({ destination: { ...job.spec.destination, retentionDays: 1 } });
    expect(await job.verify()).toMatchObject({ counts: { records: 2, skipped: 1 }, findings: [] });
    expect(await job.trace(1)).toMatchObject({ outcome: "skipped", rowCount: 1 });
  });

  test.each([
    ["with", () => db.tableName()],
    ["without", () => db.createTable("id BIGINT PRIMARY KEY, n BIGINT")],
  ])("a running job raises no false alarm %s origin columns", async (_, tableOf) => {
    let n = 0;
    const updates = () => Array.from({ length: 200 }, () => ({ id: n % 50, n: n++ }));
    const topic = await topicOf(updates());
    const job = await loadedJob(cluster, db, topic, KEYED, await tableOf());
    await startIngest(cluster, db.url, job.spec);
    let isSending = true;
    const sending = (async () => {
      while (isSending && n < 50_000) await send(cluster, topic, updates());
    })();
    try {
      for (let result = { counts: { records: 0 } }; result.counts.records < 5000; ) {
        result = await job.verify();
        expect(result).toMatchObject({ findings: [] });
      }
    } finally {
      isSending = false;
      await sending;
    }
  });
});
