import { expect, test } from "vitest";
import { POINT_SECONDS } from "@/server/jobs/job-history";
import { createTopic, deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { sleep } from "@/server/waiting";
import { onEachDatabase } from "./support/databases";
import { sharedCluster } from "./support/kafka";
import { repairRig } from "./support/repair";

const cluster = sharedCluster();
const ids = (count, from = 0) => Array.from({ length: count }, (_, n) => ({ id: from + n }));
const words = ({ consequences }) => consequences.join(" ");

onEachDatabase((db) => {
  const rowsIn = async ({ table }) => Number((await db.select("count(*)", table))[0][0]);

  test("a rewind and a skip do what their previews say, and keep the counts", async () => {
    const table = await db.createTable("id BIGINT");
    const rig = await repairRig(cluster, db, { table, destination: { acceptDuplicates: true } });
    const at = (offset, partition = 0) => ({ offsets: [{ topic: rig.topic, partition, offset }] });
    await rig.send(ids(6));
    await sleep(5);
    const time = new Date().toISOString();
    await rig.send(ids(4, 6));
    await rig.start();
    await rig.balances({ read: 10, written: 10 });

    const rewind = { action: "rewind", to: { time } };
    const preview = await rig.api("/position/preview", rewind);
    expect(preview).toMatchObject({ readAgain: 4, partitions: [{ position: "10", after: "6" }] });
    expect(words(preview)).toContain("stored a second time");
    expect(await rig.api("/position", rewind)).toEqual(preview);
    await rig.balances({ read: 14, written: 14 });

    await rig.pause();
    await rig.send(ids(5, 10));
    for (const [action, to, status] of [
      ["rewind", at("12"), 400],
      ["skip", at("16"), 400],
      ["skip", at("-1"), 400],
      ["skip", at("1", 7), 400],
      ["skip", "beginning", 400],
      ["recover", "end", 409],
    ])
      expect(await rig.api("/position", { action, to })).toMatchObject({ status });
    expect(await rig.api("/position", { action: "skip", to: { time } })).toMatchObject({
      changesNothing: true,
    });
    expect(await rig.api("/position", { action: "skip", to: at("13") })).toMatchObject({
      neverRead: 3,
    });
    expect(await rig.api("")).toMatchObject({ state: "paused", lag: 2 });
    await rig.api("/resume", {});
    await rig.balances({ read: 16, written: 16 });
    expect(await rowsIn(rig)).toBe(16);
    const { events } = await rig.api("/timeline");
    expect(events.filter(({ kind }) => kind === "moved")).toHaveLength(2);
  });

  test("an expired position reports the lost offsets and continues at the earliest", async () => {
    const rig = await repairRig(cluster, db, { partitions: 2 });
    await rig.send(ids(10));
    await rig.send(ids(3, 100), 1);
    await rig.start();
    await rig.balances({ read: 13, written: 13 });
    await rig.pause();
    await rig.send(ids(50, 10));
    await deleteRecords(cluster, { topic: rig.topic, partition: 0, offset: 40 });
    await rig.api("/resume", {});
    await rig.reaches({ state: "halted" });

    expect(await rig.api("/position")).toMatchObject({
      losses: [expect.stringContaining("30 offsets")],
      partitions: [
        { position: "10", trouble: "expired", lost: 30 },
        { trouble: null, lost: 0 },
      ],
    });
    expect(await rig.api("/position", { action: "skip", to: "end" })).toMatchObject({
      status: 409,
    });
    expect(await rig.api("/position/preview", { action: "recover", to: "end" })).toMatchObject({
      neverRead: 20,
    });
    expect(await rig.api("/position", { action: "recover", to: "beginning" })).toMatchObject({
      partitions: [{ after: "40" }, { after: "3" }],
    });
    await rig.balances({ read: 33, written: 33 });
    expect(await rowsIn(rig)).toBe(33);
    const rewind = await rig.api("/position/preview", { action: "rewind", to: "beginning" });
    expect(words(rewind)).toContain("no longer holds 40 earlier offsets");
  });

  test("a re-created topic, shorter or longer, is accepted with nothing skipped or overwritten", async () => {
    const rig = await repairRig(cluster, db, { partitions: 2 });
    await rig.send(ids(15));
    await rig.send(ids(5, 15), 1);
    await rig.start();

    let read = 20;
    for (const count of [5, 30]) {
      await rig.balances({ read, written: read });
      // Kafka drops a deleted topic's positions, so the console's copy must have them first.
      await sleep(POINT_SECONDS * 1000 + 1000);
      await deleteTopic(cluster, rig.topic);
      await createTopic(cluster, { name: rig.topic, partitions: 1 });
      await rig.send(ids(count, read));
      await rig.reaches({ state: "halted" });
      expect((await rig.api("/position")).partitions).toMatchObject([
        { trouble: "recreated", lost: null },
      ]);
      await rig.api("/position", { action: "recover", to: "beginning" });
      read += count;
    }
    await rig.balances({ read: 55, written: 55 });
    expect(
      await db.select("kafka_generation, count(*)", rig.table, "GROUP BY 1 ORDER BY 1"),
    ).toEqual([
      [0, "20"],
      [1, "5"],
      [2, "30"],
    ]);
  }, 90_000);
});
