import { expect, test } from "vitest";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { deleteGroup } from "@/server/kafka/groups";
import { onCrateDb, onEachDatabase } from "@/test/support/databases";
import { countsOf, PATIENTLY, startIngest } from "@/test/support/jobs";
import { sendValues, sharedCluster } from "@/test/support/kafka";
import { feedFor } from "@/test/support/loading";
import { RateLimit } from "./rate-limit";

const cluster = sharedCluster();
const daysAgo = (days) =>
  `{"age":${days},"ts":"${new Date(Date.now() - days * 86_400_000).toISOString()}"}`;

onEachDatabase((db) => {
  test("retention removes old rows, and a replay does not revive them", async () => {
    const { spec, load, select, events } = await feedFor(cluster, db, [daysAgo(400), daysAgo(1)]);
    await load();
    spec.destination.retentionDays = 30;
    await load();
    expect(await select("age")).toEqual([[1]]);
    expect(events).toContainEqual({
      kind: "retention",
      message: expect.stringContaining("Removed"),
    });

    await deleteGroup(cluster, groupOfJob(spec.name));
    expect(await load()).toMatchObject({ written: 1, skipped: 1 });
    expect(await select("age")).toEqual([[1]]);
  });

  test("an update with an expired time takes its row with it", async () => {
    const withId = (days) => daysAgo(days).replace("{", '{"id":1,');
    const { load, select } = await feedFor(cluster, db, [withId(1)], {
      destination: { key: ["id"], retentionDays: 30 },
    });
    await load();
    await load([withId(400)]);
    expect(await select("age")).toEqual([]);
  });

  test("a field that every row had is flagged when it goes, and again when it is back", async () => {
    const rows = (text) => Array(25).fill(text);
    const { load, events } = await feedFor(cluster, db, [
      ...rows('{"a":1,"b":1}'),
      ...rows('{"a":1}'),
      ...rows('{"a":1,"b":1}'),
    ]);
    await load();
    expect(events.filter(({ field }) => field)).toMatchObject([
      { kind: "field-missing", field: "b" },
      { kind: "field-back", field: "b" },
    ]);
  });

  test("the preview of an existing table shows how fields match, and changes nothing", async () => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT, other TEXT");
    const { preview } = await feedFor(
      cluster,
      db,
      ['{"id":1,"n":2,"extra":true}', '{"id":2,"n":1.5}'],
      { table },
    );
    const shown = await preview();
    expect(shown.columns.map(({ name, status }) => `${name}: ${status}`)).toEqual([
      "id: matched",
      "n: matched",
      "other: unfilled",
      "extra: new",
    ]);
    expect(shown).toMatchObject({
      ddl: null,
      rows: [["1", "2", null, "true"]],
      deadLetters: [{ offset: "1", field: "n" }],
    });

    await db.sql(shown.addOriginSql);
    const { addOriginSql, columns } = await preview();
    expect([addOriginSql, columns.at(-1)]).toMatchObject([null, { name: "extra", status: "new" }]);
  });

  test("records without the wanted key are dead letters, before the table exists and in its sample", async () => {
    const { load, select, spec } = await feedFor(cluster, db, [], { destination: { key: ["id"] } });
    const job = await startIngest(cluster, db.url, spec);
    await sendValues(cluster, { name: spec.source.topics[0] }, ['{"hello":"test"}']);
    await expect.poll(() => countsOf(cluster, spec), PATIENTLY).toMatchObject({ deadLetters: 1 });
    await job.stop();
    expect(await load(['{"id":{"x":1}}', '{"id":7}'])).toMatchObject({
      written: 1,
      deadLetters: 2,
    });
    expect(await select("id")).toEqual([["7"]]);
  });

  test("text that a database's own type would rewrite is a dead letter", async () => {
    const [type, bad, good] = db.isCrateDb
      ? ["IP", "::ffff:1.2.3.4", "1.2.3.4"]
      : ["MONEY", "1.239", "1.23"];
    const table = await db.createTable(`id BIGINT PRIMARY KEY, v ${type}, u UUID, b BIT(3)`);
    const lines = [{ v: bad }, { u: "1-1-1-1-1" }, { b: "10101" }, { v: good }].map((fields, id) =>
      JSON.stringify({ id, ...fields }),
    );
    const { load, deadLetters } = await feedFor(cluster, db, lines, { table });
    expect(await load()).toMatchObject({ written: 1 });
    expect((await deadLetters()).map(({ field }) => field)).toEqual(["v", "u", "b"]);
  });

  test("a chosen name and type are used when the table is made", async () => {
    const destination = { columns: [{ field: "n", name: "amount", type: "text" }] };
    const { load, select } = await feedFor(cluster, db, ['{"n":1.50}'], { destination });
    await load();
    expect(await select("amount")).toEqual([["1.50"]]);
  });
});

onCrateDb((db) => {
  test("partitions are monthly with few shards, and an implausible time makes none", async () => {
    const at = (time) => `{"id":1,"ts":"${time}T00:00:00Z"}`;
    const { table, load, deadLetters } = await feedFor(
      cluster,
      db,
      [at("2025-01-05"), at("2025-01-20"), at("2025-02-01")],
      { destination: { key: ["id", "ts"] } },
    );
    await load();
    expect(await load([at("1970-01-01"), at("9999-01-01")])).toMatchObject({
      written: 3,
      deadLetters: 2,
    });
    expect(await deadLetters()).toMatchObject([{ field: "ts" }, { field: "ts" }]);
    expect(
      await db.sql(
        `SELECT number_of_shards FROM information_schema.table_partitions WHERE table_name = '${table}'`,
      ),
    ).toEqual([[2], [2]]);
  });
});

test("a rate limit holds back the records beyond a worker's share", async () => {
  const limit = new RateLimit(1000);
  const { signal } = new AbortController();
  const startedAt = performance.now();
  await Promise.all([1, 2, 3].map(() => limit.admit(50, 0.5, signal)));
  expect(performance.now() - startedAt).toBeGreaterThan(195);
  expect(limit.largestBatch(0.5)).toBe(125);
});
