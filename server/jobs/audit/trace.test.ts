import { expect, test } from "vitest";
import { deleteRecords } from "@/server/kafka/admin";
import { loadedJob, send } from "@/test/support/audit";
import { onEachDatabase } from "@/test/support/databases";
import { newTopic, sharedCluster } from "@/test/support/kafka";

const cluster = sharedCluster();

onEachDatabase((db) => {
  test("a record leads to its row or to the reason, and a row to its record", async () => {
    const topic = await newTopic(cluster);
    const row = (id, v) => ({ id, v, ts: "2026-03-01T10:00:00Z" });
    await send(cluster, topic, [row("a", 1), row("b", 2), row("b", 3), "junk", null, row("c", 4)]);
    const job = await loadedJob(cluster, db, topic, { destination: { key: ["id", "ts"] } });
    await send(cluster, topic, [row("d", 5)]);
    await job.damage("UPDATE TABLE SET v = 9 WHERE id = 'c'");

    const traces = [];
    for (let offset = 0; offset < 8; offset++) traces.push(await job.trace(offset));
    expect(traces).toMatchObject([
      {
        outcome: "matches",
        rows: [{ cells: expect.arrayContaining([{ column: "v", value: "1" }]) }],
      },
      { outcome: "replaced", replacedBy: { offset: "2" } },
      { outcome: "matches", rowCount: 1 },
      { outcome: "dead-letter", message: expect.stringMatching(/JSON/), rows: [] },
      { outcome: "skipped" },
      {
        outcome: "different",
        rows: [{ differences: [{ column: "v", expected: "4", stored: "9" }] }],
      },
      { outcome: "not-read-yet" },
      { outcome: "no-record", record: null },
    ]);

    const ts = "2026-03-01T11:00:00+01:00";
    expect(await job.traceRow({ id: "b", ts })).toMatchObject({ record: { offset: "2" } });
    expect(await job.traceRow({ id: "' OR 1=1 --", ts })).toMatchObject({ outcome: "no-row" });
    await expect(job.traceRow({ id: "b" })).rejects.toThrow(/no value for `ts`/);
    await expect(job.traceRow({ id: "b", ts: "noon" })).rejects.toThrow(/not a time/);

    await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 1 });
    expect(await job.traceRow({ id: "a", ts })).toMatchObject({
      outcome: "no-record",
      message: expect.stringMatching(/no longer holds/),
      rowCount: 1,
    });
  });

  test("without origin columns, a trace says what it cannot tell", async () => {
    const topic = await newTopic(cluster);
    await send(cluster, topic, [
      { id: 1, v: "a" },
      { id: 1, v: "b" },
    ]);
    const table = await db.createTable("id BIGINT PRIMARY KEY, v TEXT");
    const job = await loadedJob(cluster, db, topic, {}, table);
    expect(await job.trace(0)).toMatchObject({ outcome: "undecided" });
    expect(await job.trace(1)).toMatchObject({ outcome: "matches" });
    expect(await job.traceRow({ id: "1" })).toMatchObject({ outcome: "no-origin", rowCount: 1 });
  });
});
