import { expect, test } from "vitest";
import { groupOfJob, JobSpec } from "@/lib/schemas/job-spec";
import { Database } from "@/server/database/database";
import { addPartitions, createTopic, deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { commitWithoutMember, deleteGroup, fetchCommitted } from "@/server/kafka/groups";
import { Producer } from "@/server/kafka/producer";
import { onEachDatabase } from "@/test/support/databases";
import { countsOf, ingestToEnd, PATIENTLY, specFor, startIngest } from "@/test/support/jobs";
import { closing, newTopic, sendValues, sharedCluster } from "@/test/support/kafka";
import { openIngest } from "./ingest-program";

const cluster = sharedCluster();
const send = (name, values, partition) => sendValues(cluster, { name }, values, partition);
const lines = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => `{"id":${from + n},"v":"x"}`);

onEachDatabase((db) => {
  async function setUp({ partitions = 1, records = 0, ...options } = {}) {
    const { name: topic } = await newTopic(cluster, partitions);
    if (records > 0) await send(topic, lines(records));
    const table = db.tableName();
    const spec = specFor(topic, table, options);
    return {
      topic,
      table,
      spec,
      start: (extra) => startIngest(cluster, db.url, spec, extra),
      toEnd: (extra) => ingestToEnd(cluster, db.url, spec, extra),
      written: async () => (await countsOf(cluster, spec)).written,
      rows: async () => Number((await db.select("count(*)", table))[0][0]),
    };
  }

  test("a job on an empty topic makes its table from the first records", async () => {
    const { topic, start, rows } = await setUp({ partitions: 3 });
    const job = await start();
    await expect.poll(() => job.report().state, PATIENTLY).toBe("running");
    await send(topic, ["junk"]);
    await Promise.all([0, 1, 2].map((partition) => send(topic, lines(5), partition)));
    await expect.poll(rows, PATIENTLY).toBe(15);
  });

  test("loading a topic twice changes nothing", async () => {
    const { spec, toEnd, rows } = await setUp({ records: 20 });
    await toEnd();
    await deleteGroup(cluster, groupOfJob(spec.name));
    expect(await toEnd()).toMatchObject({ read: 20 });
    expect(await rows()).toBe(20);
  });

  test("an older record never replaces a newer one", async () => {
    const { topic, table, toEnd } = await setUp({ partitions: 2, destination: { key: ["id"] } });
    const sendAt = (partition, timestamp, value) =>
      closing(new Producer(cluster)).send([
        { topic, partition, timestamp, key: null, value: Buffer.from(value) },
      ]);
    await sendAt(0, 2000, '{"id":1,"v":"newer"}');
    await sendAt(0, 2000, '{"id":2,"v":"first"}');
    await toEnd();
    await sendAt(1, 1000, '{"id":1,"v":"older, from another partition"}');
    await sendAt(0, 1000, '{"id":2,"v":"later in its partition"}');
    await toEnd();
    expect(await db.select("id, v", table)).toEqual([
      ["1", "newer"],
      ["2", "later in its partition"],
    ]);
  });

  test("under `latest`, old records are skipped but an added partition is read from its start", async () => {
    const { topic, start, toEnd, rows } = await setUp({ records: 5, source: { start: "latest" } });
    expect(await toEnd()).toMatchObject({ read: 0 });
    await addPartitions(cluster, topic, 2);
    await send(topic, lines(3), 1);
    await start();
    await expect.poll(rows, PATIENTLY).toBe(3);
  });

  test("a job can start at a time", async () => {
    const { topic, toEnd } = await setUp({ source: { start: "2025-01-02T00:00:00Z" } });
    const stamped = (day) => ({
      topic,
      key: null,
      value: Buffer.from('{"v":1}'),
      timestamp: Date.UTC(2025, 0, day),
    });
    await closing(new Producer(cluster)).send([1, 2, 3].map(stamped));
    expect(await toEnd()).toMatchObject({ read: 2 });
  });

  test("a second worker joins mid-stream, and every record is counted once", async () => {
    const { topic, start, written, rows } = await setUp({
      partitions: 4,
      records: 1,
      batch: { maxRecords: 20 },
    });
    for (const partition of [0, 1, 2, 3]) await send(topic, lines(1000), partition);
    const first = await start();
    await expect.poll(written, { ...PATIENTLY, interval: 5 }).toBeGreaterThan(0);
    const second = await start();
    await expect
      .poll(() => [first, second].map((job) => job.report().partitions.length), PATIENTLY)
      .toEqual([2, 2]);
    await expect.poll(written, PATIENTLY).toBe(4001);
    expect(await rows()).toBe(4001);
  });

  test("an expired position halts the job, says what was lost, and moves only when that is accepted", async () => {
    const { topic, spec, toEnd } = await setUp({ records: 10 });
    await toEnd();
    await send(topic, lines(50));
    await deleteRecords(cluster, { topic, partition: 0, offset: 40 });
    await expect(toEnd()).rejects.toThrow(/30 offsets were lost.*--accept-loss/);
    expect(await fetchCommitted(cluster, groupOfJob(spec.name))).toMatchObject([{ offset: 10 }]);
    expect(await toEnd({ acceptLoss: true })).toMatchObject({ read: 30 });
  });

  test("a re-created topic halts the job, and a new job overwrites none of the old rows", async () => {
    const { topic, table, spec, start, written, rows } = await setUp({ records: 20 });
    const job = await start();
    await expect.poll(written, PATIENTLY).toBe(20);
    const savedPositions = await fetchCommitted(cluster, groupOfJob(spec.name));
    await deleteTopic(cluster, topic);
    await createTopic(cluster, { name: topic, partitions: 1 });
    await send(topic, lines(30, 100));

    await expect(job.ended).rejects.toThrow(/deleted/);
    await expect((await start({ savedPositions })).ended).rejects.toThrow(/created again/);
    await ingestToEnd(cluster, db.url, specFor(topic, table));
    expect(await rows()).toBe(50);
  });

  test("a group that Kafka forgot continues from the saved copy", async () => {
    const { topic, spec, toEnd } = await setUp({ source: { start: "latest" } });
    await toEnd();
    const savedPositions = await fetchCommitted(cluster, groupOfJob(spec.name));
    await deleteGroup(cluster, groupOfJob(spec.name));
    await send(topic, lines(5));
    expect(await toEnd({ savedPositions })).toMatchObject({ written: 5 });
  });

  test("a stranger's group is refused unless it is adopted, and another table's always", async () => {
    const { topic, spec, toEnd } = await setUp({ records: 5 });
    await commitWithoutMember(cluster, groupOfJob(spec.name), [
      { topic, partition: 0, offset: 3, metadata: "" },
    ]);
    await expect(toEnd()).rejects.toThrow(/positions that Weir did not commit/);
    expect(await toEnd({ adoptPositions: true })).toMatchObject({ read: 2 });

    const elsewhere = specFor(topic, db.tableName(), { name: spec.name });
    await expect(ingestToEnd(cluster, db.url, elsewhere)).rejects.toThrow(
      /position of a job that writes to/,
    );
  });

  test("a dropped table halts the job, and is not made again with only the later records", async () => {
    const { topic, table, start, toEnd, written } = await setUp({ records: 5 });
    const job = await start();
    await expect.poll(written, PATIENTLY).toBe(5);
    await db.sql(`DROP TABLE ${table}`);
    await send(topic, lines(5));
    await expect(job.ended).rejects.toMatchObject({ kind: "not-found" });
    await expect(toEnd()).rejects.toThrow(/is gone/);
  });

  test("a partition that has written nothing does not make a dropped table again", async () => {
    const { topic, table, spec, toEnd } = await setUp({ partitions: 2, records: 5 });
    await toEnd();
    await db.sql(`DROP TABLE ${table}`);
    await send(topic, lines(5), 1);
    const environment = { cluster, database: closing(new Database(db.url)) };
    await expect(openIngest(JobSpec.parse(spec), environment)).rejects.toThrow(/is gone/);
  });

  test("a table that does not suit the job is refused before anything is read", async () => {
    const { topic } = await setUp({ records: 1 });
    const refusalFor = async (columns, destination) =>
      ingestToEnd(
        cluster,
        db.url,
        specFor(topic, await db.createTable(columns), { destination }),
      ).catch(({ message }) => message);
    expect(await refusalFor("id BIGINT, v TEXT")).toMatch(/no primary key/);
    expect(await refusalFor("id BIGINT, v TEXT", { acceptDuplicates: true })).toMatchObject({
      written: 1,
    });
    expect(await refusalFor("id BIGINT PRIMARY KEY, v TEXT", { key: ["v"] })).toMatch(
      /key is \(v\)/,
    );
    expect(await refusalFor("other TEXT PRIMARY KEY, v TEXT")).toMatch(
      /No sampled record has a field for `other`/,
    );
  });
});
