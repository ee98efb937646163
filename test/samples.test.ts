import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { deleteGroup } from "@/server/kafka/groups";
import { onEachDatabase } from "./support/databases";
import { sharedCluster } from "./support/kafka";
import { feedFor } from "./support/loading";

const cluster = sharedCluster();
const linesOf = (file) => readFileSync(`test/samples/${file}`, "utf8").trimEnd().split("\n");

onEachDatabase((db) => {
  /** Loads a sample with no mapping, and checks that the preview had said what would happen. */
  async function load(file, { rows, deadLines = [], skipped = 0, eventTime, ...options }) {
    const feed = await feedFor(cluster, db, linesOf(file), options);
    const preview = await feed.preview();
    const counts = await feed.load();
    const outcome = { rows, deadLetters: deadLines.length, skipped };
    expect(preview.outcome).toEqual(outcome);
    expect(counts).toMatchObject(outcome);
    expect(preview.spec.destination.eventTime).toBe(eventTime);
    expect(preview.partitions.by).toBe(db.isCrateDb && eventTime ? "month" : null);
    if (deadLines.length > 0) expect(await linesOfLetters(feed)).toEqual(deadLines);

    await deleteGroup(cluster, groupOfJob(feed.spec.name));
    await feed.load();
    expect(await feed.select("count(*)", "")).toEqual([[String(rows)]]);
    const line = async (number, columns) =>
      (await feed.select(columns, `WHERE kafka_offset = ${number - 1}`))[0];
    return { ...feed, line, preview: feed.preview, first: preview };
  }
  const linesOfLetters = async (feed) =>
    (await feed.deadLetters()).map(({ offset }) => Number(offset) + 1);
  const inside = (column, key) =>
    db.isCrateDb ? `${column}['${key}']::text` : `${column}->>'${key}'`;
  const typesIn = ({ columns }) =>
    Object.fromEntries(columns.map(({ name, type }) => [name, type]));

  test("wiki changes", async () => {
    const { line, first } = await load("wiki-changes.jsonl", {
      rows: 19,
      deadLines: [18],
      eventTime: "timestamp",
    });
    expect(typesIn(first)).toMatchObject({
      schema: "TEXT",
      id: "BIGINT",
      bot: "BOOLEAN",
      timestamp: "TIMESTAMPTZ",
    });
    expect(await line(1, `"timestamp", ${inside("meta", "offset")}`)).toEqual([
      "2026-03-09T23:58:11Z",
      "5100000001",
    ]);
    expect(await line(3, "comment")).toEqual([""]);
    const [id, params] = await line(12, "id, log_params");
    expect([id, JSON.parse(params)]).toEqual([
      null,
      JSON.parse(linesOf("wiki-changes.jsonl")[11]).log_params,
    ]);
  });

  test("host metrics", async () => {
    const { line, first } = await load("host-metrics.jsonl", { rows: 21, eventTime: "timestamp" });
    expect(await line(7, inside("fields", "usage_idle"))).toEqual(["95.28"]);
    expect(await line(3, inside("fields", "bytes_recv"))).toEqual(["9007199254740999"]);
    expect(await line(20, inside("fields", db.isCrateDb ? "memory_max" : "memory.max"))).toEqual([
      "18446744073709551615",
    ]);
    if (db.isCrateDb) expect(first.columns[0].note).toContain("memory.max becomes memory_max");
  });

  test("LoRaWAN uplinks", async () => {
    const { line } = await load("lorawan-uplinks.jsonl", {
      rows: 16,
      eventTime: "received_at_as_time",
    });
    expect(
      await line(1, `received_at, received_at_as_time, ${inside("end_device_ids", "dev_eui")}`),
    ).toEqual([
      "2026-03-09T23:58:15.260675297Z",
      expect.stringMatching(/^2026-03-09T23:58:15\.260(675)?Z$/),
      "00000000000010E2",
    ]);
    expect(JSON.parse((await line(3, "uplink_message"))[0])).toEqual(
      JSON.parse(linesOf("lorawan-uplinks.jsonl")[2]).uplink_message,
    );
  });

  test("OpenTelemetry logs, whole and one row per log record", async () => {
    const whole = await load("otlp-logs.jsonl", { rows: 15, eventTime: undefined });
    const stored = (await whole.select("resourcelogs")).map(([text]) => ({
      resourceLogs: JSON.parse(text),
    }));
    expect(stored).toEqual(linesOf("otlp-logs.jsonl").map((text) => JSON.parse(text)));
    const explode = "resourceLogs.scopeLogs.logRecords";
    expect(whole.first.explodeChoices).toContainEqual({ path: explode, rows: 28 });

    const { select } = await load("otlp-logs.jsonl", {
      rows: 28,
      skipped: 1,
      eventTime: "timeunixnano_as_time",
      source: { explode },
    });
    expect(await select("count(*)", "WHERE severitytext = 'ERROR'")).toEqual([["5"]]);
    expect(await select("count(DISTINCT timeunixnano)", "")).toEqual([["28"]]);
  });

  test("order events", async () => {
    const { line, select, first, preview } = await load("order-events.jsonl", {
      rows: 19,
      deadLines: [19],
      eventTime: "time",
    });
    expect(await line(1, `specversion, id, ${inside("data", "orderId")}`)).toEqual([
      "1.0",
      "0001",
      "9007199254740993",
    ]);
    expect([await line(3, '"time"'), await line(15, '"time"')]).toEqual([
      ["2026-03-09T23:58:36Z"],
      [null],
    ]);
    const total = db.isCrateDb ? "data['total']" : "(data->>'total')::numeric";
    expect(await select(`sum(${total})`, "")).toEqual([["12345678901237212.34"]]);

    expect(first.suggestedKeys[0]).toMatchObject({
      key: ["source", "id"],
      collisions: 1,
      differing: 0,
    });
    const byId = await preview({ destination: { table: db.tableName(), key: ["id"] } });
    expect(byId.key).toMatchObject({
      collisions: 2,
      differing: 1,
      example: { replaced: { offset: "1" }, by: { offset: "7" } },
    });
    expect(byId.partitions).toMatchObject({
      by: null,
      whyNot: db.isCrateDb ? expect.stringContaining("`time`") : null,
    });
  });

  test("taxi trips", async () => {
    const { line, select, first } = await load("taxi-trips.csv", {
      rows: 21,
      deadLines: [17, 22],
      skipped: 2,
      eventTime: "tpep_pickup_datetime",
    });
    expect(first.columns[1].note).toContain("read as UTC");
    expect(await line(2, "vendorid, tpep_pickup_datetime, trip_distance")).toEqual([
      "1",
      "2026-03-09T23:49:40Z",
      11.45,
    ]);
    expect([
      await line(7, "dispatch_note"),
      await line(8, "passenger_count, dispatch_note"),
    ]).toEqual([[""], [null, null]]);
    expect(await select("count(*)", "WHERE trip_distance = 0.7")).toEqual([["1"]]);
    expect((await select("sum(total_amount)", ""))[0][0]).toBeCloseTo(823.05, 6);
  });

  test("meter batches", async () => {
    const { select } = await load("meter-batches.jsonl", {
      rows: 37,
      deadLines: [12],
      skipped: 1,
      eventTime: "ts",
    });
    expect(
      await select("meterid, ts, kwh, ok", "WHERE kafka_offset = 0 AND kafka_index = 0"),
    ).toEqual([["000001", "2026-03-09T23:58:15Z", 1000.125, true]]);
    expect(await select("kafka_offset", "WHERE kwh IS NULL")).toEqual([["8"]]);
  });

  test("a producer that drifts", async () => {
    const lines = linesOf("sensor-drift.jsonl");
    const feed = await feedFor(cluster, db, lines.slice(0, 20));
    await feed.load();
    expect(await feed.load(lines.slice(20))).toMatchObject({ written: 29, deadLetters: 7 });

    const letters = (await feed.deadLetters()).map(({ offset, field }) => [
      Number(offset) + 1,
      field,
    ]);
    expect(letters).toEqual([
      [23, "temperature"],
      [24, "temperature"],
      [25, "status"],
      [30, "ts"],
      [32, "ts"],
      [33, "ts"],
      [36, null],
    ]);
    expect(
      await feed.select(
        "temperature, humidity, alarms, temp_c",
        "WHERE kafka_offset >= 20 ORDER BY kafka_offset",
      ),
    ).toEqual([
      [21.5, null, null, null],
      [22.75, null, null, null],
      [21, 40, null, null],
      [19, 40.5, null, null],
      [18, null, "[]", null],
      [24, null, '["dry-run"]', null],
      [19, null, null, null],
      [null, null, null, 18.5],
      [null, null, null, null],
    ]);
    expect(feed.events.at(-1)).toEqual({
      kind: "schema",
      message: "Added columns humidity, firmware, alarms, temp_c.",
    });
  });
});
