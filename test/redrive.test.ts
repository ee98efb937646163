import { expect, test } from "vitest";
import { describeOneTopic } from "@/server/kafka/admin";
import { Producer } from "@/server/kafka/producer";
import { deadLetterRecord } from "@/server/runtime/dead-letters";
import { onEachDatabase } from "./support/databases";
import { closing, readAll, sharedCluster } from "./support/kafka";
import { repairRig } from "./support/repair";

const cluster = sharedCluster();
const ALL = { all: true };
const ROUNDED = { transforms: [{ compute: "n", as: "CAST(ROUND(n) AS BIGINT)" }] };

onEachDatabase((db) => {
  /** A table of the user's own, without origin columns. */
  async function setUp(options = {}) {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT, tag TEXT");
    return repairRig(cluster, db, { table, ...options });
  }

  test("dead letters are grouped, previewed and redriven, and overwrite no row", async () => {
    const rig = await setUp({
      source: { fields: [{ from: "header", header: "tag", field: "tag" }] },
    });
    const producer = closing(new Producer(cluster));
    const headers = [{ name: "tag", value: Buffer.from("from a header") }];
    await producer.send([
      { topic: rig.topic, key: null, value: Buffer.from('{"id":1,"n":1.2}'), headers },
    ]);
    await rig.send([
      { id: 2, n: 2.2 },
      { id: 2, n: 20 },
      { id: 3, n: 3.2 },
      "{cut",
      { id: 4, n: 4 },
    ]);
    await rig.start();
    await rig.balances({ read: 6, written: 2, deadLetters: 4 });

    // The copies that a crash before the commit leaves.
    const letters = await readAll(cluster, await describeOneTopic(cluster, rig.letterTopic));
    await producer.send(
      letters.map(({ key, value, headers }) => ({ topic: rig.letterTopic, key, value, headers })),
    );
    const { total, groups } = await rig.api("/dead-letters");
    expect({ total, groups }).toMatchObject({
      total: 4,
      groups: [
        { field: "n", count: 3 },
        { field: null, count: 1 },
      ],
    });

    const selection = { group: groups[0].id };
    const spec = { ...(await rig.api("")).spec, ...ROUNDED };
    expect((await rig.api("/redrive/preview", { selection })).failures).toHaveLength(3);
    expect(await rig.api("/redrive/preview", { selection, spec })).toMatchObject({
      rows: [
        ["1", "1", "from a header"],
        ["2", "2", null],
        ["3", "3", null],
      ],
      failures: [],
      caveat: expect.stringContaining("Stored rows stay"),
    });
    expect(await db.select("id", rig.table)).toEqual([["2"], ["4"]]);

    await rig.edit(ROUNDED);
    const letter = { topic: rig.topic, generation: 0, partition: 0, offset: "0" };
    expect(await rig.redrive({ letter })).toMatchObject({ type: "done", total: 1, written: 1 });
    expect(await rig.redrive(selection)).toMatchObject({ type: "done", total: 2, deadLetters: 0 });
    expect(await rig.redrive(ALL)).toMatchObject({ type: "done", total: 1, deadLetters: 1 });

    expect(await db.select("id, n, tag", rig.table)).toEqual([
      ["1", "1", "from a header"],
      ["2", "20", null],
      ["3", "3", null],
      ["4", "4", null],
    ]);
    const { counts } = await rig.api("");
    expect([counts.read, counts.written + counts.replaced, counts.deadLetters]).toEqual([6, 5, 1]);
    expect((await rig.api("/dead-letters")).deadLetters).toMatchObject([
      { value: { text: "{cut" } },
    ]);
    expect((await rig.api("/timeline")).events).toContainEqual(
      expect.objectContaining({ kind: "redrive", message: "Redrove 1 dead letter: 1 written." }),
    );

    // A frozen worker's late copy is listed again, but its redrive is not counted again.
    const late = letters.find(({ key }) => String(key).endsWith("/0"));
    await producer.send([
      { topic: rig.letterTopic, key: late.key, value: late.value, headers: late.headers },
    ]);
    expect(await rig.redrive({ letter })).toMatchObject({ type: "done", total: 1, deadLetters: 0 });
    expect((await rig.api("")).counts).toEqual(counts);
  });

  test("with origin columns a redriven row replaces an older one, and never a newer one", async () => {
    const rig = await repairRig(cluster, db, { destination: { key: ["id"] } });
    await rig.send([
      { id: 1, n: 1 },
      { id: 2, n: 2 },
    ]);
    await rig.start();
    await rig.balances({ read: 2, written: 2 });
    await rig.send([
      { id: 1, n: "ten" },
      { id: 2, n: "ten" },
      { id: 2, n: 3 },
    ]);
    await rig.balances({ read: 5, written: 3, deadLetters: 2 });

    await rig.edit({ transforms: [{ compute: "n", as: "10" }] });
    expect(await rig.redrive(ALL)).toMatchObject({ type: "done", deadLetters: 0 });
    const rows = await db.select("id, n, kafka_offset", rig.table);
    expect(rows.map(String)).toEqual(["1,10,2", "2,3,4"]);
  });

  test("a tombstone that was set aside is redriven as a tombstone", async () => {
    const rig = await setUp({ source: { tombstones: "delete" } });
    await rig.send([{ id: 1, n: 1 }]);
    await rig.start();
    await closing(new Producer(cluster)).send([
      { topic: rig.topic, key: Buffer.from("no number"), value: null },
    ]);
    await rig.balances({ read: 2, written: 1, deadLetters: 1 });
    expect((await rig.api("/dead-letters")).deadLetters).toMatchObject([
      { key: { text: "no number" }, value: null },
    ]);

    await rig.edit({ source: { topics: [rig.topic], tombstones: "skip" } });
    await rig.redrive(ALL);
    await rig.balances({ read: 2, written: 1, skipped: 1 });
  });

  test("the ledger follows a dead letter through new reasons, rewinds and a redrive", async () => {
    const rig = await setUp();
    await rig.send([
      { id: 1, n: 1 },
      { id: 2, n: 2.2 },
      { id: 3, n: 3.2 },
    ]);
    await rig.start();
    await rig.balances({ read: 3, written: 1, deadLetters: 2 });
    const rewind = () => rig.api("/position", { action: "rewind", to: "beginning" });

    await rewind();
    await rig.balances({ read: 6, written: 2, replaced: 2, deadLetters: 2 });

    const [before] = (await rig.api("/dead-letters")).groups;
    await rig.edit({ transforms: [{ filter: "id <> 3" }, { compute: "n", as: "'many'" }] });
    expect(await rig.redrive(ALL)).toMatchObject({ skipped: 1, deadLetters: 1 });
    const { groups, deadLetters } = await rig.api("/dead-letters");
    expect(groups).toMatchObject([{ count: 1 }]);
    expect(groups[0].problem).not.toBe(before.problem);
    expect(deadLetters[0].reason).toContain("many");
    await rig.balances({ read: 6, written: 2, replaced: 2, deadLetters: 1, skipped: 1 });

    // Without the filter, the one that was skipped is set aside anew.
    await rig.edit({ transforms: [] });
    await rewind();
    await rig.balances({ read: 9, written: 3, replaced: 3, deadLetters: 2, skipped: 1 });
    await rig.edit(ROUNDED);
    await rig.redrive(ALL);
    await rig.balances({ read: 9, written: 5, replaced: 3, skipped: 1 });
  });

  test("a redrive that is killed and repeated counts each record once", async () => {
    const rig = await setUp({ partitions: 2 });
    for (const partition of [0, 1])
      await rig.send(
        Array.from({ length: 2500 }, (_, n) => ({ id: 2 * n + partition, n: 0.2 })),
        partition,
      );
    await rig.start();
    await rig.balances({ read: 5000, deadLetters: 5000 });
    await rig.edit(ROUNDED);

    const lines = (await rig.openRedrive(ALL)).body
      .pipeThrough(new TextDecoderStream())
      .getReader();
    while (!/"written":[1-9]/.test((await lines.read()).value ?? '"written":1'));
    await rig.killAndRestart();

    const repeated = await rig.redrive(ALL);
    expect(repeated).toMatchObject({ type: "done", deadLetters: 0 });
    expect(repeated.total).toBeLessThan(5000);
    const { counts } = await rig.api("");
    expect([counts.read, counts.written + counts.replaced, counts.deadLetters]).toEqual([
      5000, 5000, 0,
    ]);
    expect(await db.select("count(*)", rig.table)).toEqual([["5000"]]);
  }, 120_000);

  test("an earlier job's dead letters are ignored, and uncommitted ones are left to the job", async () => {
    const rig = await setUp();
    await rig.send([{ id: 1, n: 1.5 }]);
    await rig.start();
    await rig.balances({ read: 1, deadLetters: 1 });
    await rig.api("", undefined, "DELETE");
    rig.spec.source.start = "latest";
    await rig.start();
    await rig.pause();
    expect(await rig.api("/dead-letters")).toMatchObject({ total: 0, groups: [], deadLetters: [] });

    const record = {
      offset: 1,
      timestamp: Date.now(),
      key: null,
      value: Buffer.from('{"id":2}'),
      headers: [],
    };
    const uncommitted = {
      topic: rig.topic,
      generation: 0,
      partition: 0,
      record,
      reason: "No.",
      problem: "no",
      field: null,
    };
    await closing(new Producer(cluster)).send([deadLetterRecord(rig.spec.name, uncommitted)]);
    expect(await rig.redrive(ALL)).toMatchObject({ total: 1, deferred: 1, written: 0 });
    expect(await rig.api("/redrive", {})).toMatchObject({ status: 400 });
  });
});
