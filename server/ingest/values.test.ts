import fc from "fast-check";
import { expect, test } from "vitest";
import { Producer } from "@/server/kafka/producer";
import { onCrateDb, onEachDatabase } from "@/test/support/databases";
import { deadLettersOf, ingestToEnd, specFor } from "@/test/support/jobs";
import { closing, newTopic, sendValues, sharedCluster } from "@/test/support/kafka";

const cluster = sharedCluster();

async function load(db, lines, { table = db.tableName(), destination } = {}) {
  const topic = await newTopic(cluster);
  await sendValues(cluster, topic, lines);
  const spec = specFor(topic.name, table, { destination });
  const counts = await ingestToEnd(cluster, db.url, spec);
  const more = async (later) => {
    await sendValues(cluster, topic, later);
    return ingestToEnd(cluster, db.url, spec);
  };
  const select = (columns) => db.select(columns, table, "ORDER BY kafka_offset");
  return { topic, table, spec, counts, more, select };
}

async function typesOf(db, table) {
  const { columns } = await db.database.describeTable(await db.database.resolve(table));
  return Object.fromEntries(columns.map(({ name, type }) => [name, type.kind]));
}

onEachDatabase((db) => {
  test("a table that Weir creates holds every sampled value whole", async () => {
    const { counts, select } = await load(db, [
      '{"id":9007199254740993,"total":12345678901234567.89,"huge":18446744073709551615,"t":2,"note":"","zip":"007","v":1.10,"timestamp":1773100691}',
      '{"id":1,"total":0.5,"huge":1,"t":2.75,"note":null,"zip":"1","v":"n/a","timestamp":1773100692}',
    ]);
    expect(counts).toMatchObject({ read: 2, written: 2 });
    expect(await select('id, total, huge, t, note, zip, v, "timestamp"')).toEqual([
      [
        "9007199254740993",
        "12345678901234567.89",
        "18446744073709551615",
        2,
        "",
        "007",
        "1.10",
        "2026-03-09T23:58:11Z",
      ],
      ["1", expect.stringMatching(/^0\.50?$/), "1", 2.75, null, "1", "n/a", "2026-03-09T23:58:12Z"],
    ]);
  });

  test("a time too fine for the database is kept beside a time column", async () => {
    const { select } = await load(db, ['{"at":"2026-03-09T23:58:11.123456789Z"}']);
    const cut = db.isCrateDb ? "2026-03-09T23:58:11.123Z" : "2026-03-09T23:58:11.123456Z";
    expect(await select("at, at_as_time")).toEqual([["2026-03-09T23:58:11.123456789Z", cut]]);
  });

  test("a broken record is a dead letter with its bytes and reason, and its neighbours land", async () => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT");
    const topic = await newTopic(cluster);
    const values = [
      '{"id":1,"n":1}',
      '{"id":2,"n":1.9}',
      '{"id":3,',
      Buffer.from([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]),
      '{"n":5}',
      "42",
      `{"id":6,"n":${"[".repeat(100_000)}${"]".repeat(100_000)}}`,
      "",
      null,
      '\uFEFF{"id":9,"n":"9"}\r\n',
    ].map((value) => (value === null ? null : Buffer.from(value)));
    const headers = [{ name: "trace", value: Buffer.from("t") }];
    await closing(new Producer(cluster)).send(
      values.map((value) => ({ topic: topic.name, key: Buffer.from("k"), value, headers })),
    );

    const spec = specFor(topic.name, table);
    expect(await ingestToEnd(cluster, db.url, spec)).toEqual({
      read: 10,
      written: 2,
      replaced: 0,
      rows: 2,
      deadLetters: 7,
      skipped: 1,
    });
    expect(await db.select("*", table)).toEqual([
      ["1", "1"],
      ["9", "9"],
    ]);
    const letters = await deadLettersOf(cluster, spec);
    expect(letters.map(({ offset, field, reason }) => [offset, field, reason])).toEqual([
      ["1", "n", "Field `n` holds 1.9, which is not a whole number (column `n` is BIGINT)."],
      ["2", null, expect.stringContaining("not JSON")],
      ["3", null, expect.stringContaining("not UTF-8")],
      ["4", "id", expect.stringContaining("key")],
      ["5", null, expect.stringContaining("needs a JSON object")],
      ["6", null, expect.stringContaining("64 levels")],
      ["7", null, expect.stringContaining("not JSON")],
    ]);
    expect(letters[2]).toMatchObject({ value: values[3], key: Buffer.from("k"), headers });
  });

  test("a row that only the database refuses is a dead letter too", async () => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT CHECK (n > 0)");
    const { spec, counts } = await load(db, ['{"id":1,"n":1}', '{"id":2,"n":-1}'], { table });
    expect(counts).toMatchObject({ written: 1, deadLetters: 1 });
    expect(await deadLettersOf(cluster, spec)).toMatchObject([
      { offset: "1", reason: expect.stringMatching(/constraint/i) },
    ]);
  });

  test("awkward field names get their own columns", async () => {
    const fields = {
      id: "a",
      _id: "b",
      "a-b": "c",
      "a.b": "d",
      'x"; DROP': "e",
      user: "f",
      kafka_offset: "g",
      xmin: "k",
      "": "h",
      ["é".repeat(80)]: "i",
    };
    const line = JSON.stringify(fields).replace("{", '{"__proto__":"j",');
    const { select, more } = await load(db, [line]);
    await more([line]);
    const rows = await select("*");
    expect(
      rows.map((row) =>
        row
          .filter((cell) => /^[a-k]$/.test(cell))
          .sort()
          .join(""),
      ),
    ).toEqual(["abcdefghijk", "abcdefghijk"]);
  });

  test("fields match an existing table's columns whatever their case", async () => {
    const table = await db.createTable('device_id TEXT PRIMARY KEY, "Temp" DOUBLE PRECISION');
    await load(db, ['{"deviceId":"a","temp":1.5}'], { table });
    expect(await db.select("*", table)).toEqual([["a", 1.5]]);
  });

  test("a new field adds a column, once it has a value", async () => {
    const { table, more, select } = await load(db, ['{"a":1,"o":{"x":1}}']);
    const counts = await more([
      '{"a":2,"humidity":40,"later":null,"tags":[]}',
      '{"humidity":40.5,"o":{"x":2,"y.z":"new"}}',
    ]);
    expect(counts).toMatchObject({ written: 3, deadLetters: 0 });
    expect(await typesOf(db, table)).not.toHaveProperty("later");
    const rows = await select("humidity, tags, o");
    expect(rows.map(([humidity, tags]) => [humidity, tags])).toEqual([
      [null, null],
      [40, "[]"],
      [40.5, null],
    ]);
    expect(JSON.parse(rows[2][2])).toEqual(
      db.isCrateDb ? { x: 2, y_z: "new" } : { x: 2, "y.z": "new" },
    );
  });

  test.each([
    [{ newFields: "ignore" }, { written: 1 }],
    [{ newFields: "dead-letter" }, { deadLetters: 1 }],
    [{ ignore: ["extra"] }, { written: 1 }],
  ])("with %j a new field adds nothing", async (destination, expected) => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT");
    expect((await load(db, ['{"id":1,"extra":2}'], { table, destination })).counts).toMatchObject(
      expected,
    );
    expect(Object.keys(await typesOf(db, table))).toEqual(["id", "n"]);
  });

  test("an ignored column keeps what someone else put there", async () => {
    const table = await db.createTable("id BIGINT PRIMARY KEY, n BIGINT, remark TEXT");
    await db.sql(`INSERT INTO ${table} VALUES (1, 1, 'mine')`);
    await load(db, ['{"id":1,"n":2}'], { table, destination: { ignore: ["remark"] } });
    expect(await db.select("*", table)).toEqual([["1", "2", "mine"]]);
  });

  test("fields past the limit of columns are kept in one JSON column", async () => {
    const { topColumns } = (await db.database.server()).dialect.limits;
    const wide = Object.fromEntries(
      Array.from({ length: topColumns + 2 }, (_, n) => [`f${n}`, true]),
    );
    const { select } = await load(db, [JSON.stringify(wide)]);
    const [[first, overflow]] = await select("f0, weir_overflow");
    expect([first, JSON.parse(overflow)]).toEqual([
      true,
      { [`f${topColumns}`]: true, [`f${topColumns + 1}`]: true },
    ]);
  });

  test("an array of objects makes a row of each", async () => {
    const { counts, select } = await load(db, [
      '[{"v":1},{"v":2}]',
      "[]",
      '{"v":3}',
      '[{"v":4},5]',
    ]);
    expect(counts).toEqual({
      read: 4,
      written: 2,
      replaced: 0,
      deadLetters: 1,
      skipped: 1,
      rows: 3,
    });
    expect((await select("v, kafka_index")).sort()).toEqual([
      [1, 0],
      [2, 1],
      [3, 0],
    ]);
  });

  test("text of 40 KB is stored when the sample has it", async () => {
    const { select } = await load(db, [JSON.stringify({ body: "x".repeat(40_000) })]);
    expect(await select("length(body)")).toEqual([[40_000]]);
  });

  test("generated text, integers and doubles come back as they went in", async () => {
    const record = fc.record({
      t: fc.string({ unit: "binary" }).map((text) => text.replaceAll("\0", "")),
      id: fc.bigInt(-(2n ** 63n) + 2n, 2n ** 63n - 2n),
      d: fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    });
    const records = fc.sample(record, { seed: 11, numRuns: 500 });
    const { select } = await load(
      db,
      records.map(
        ({ t, id, d }) => `{"t":${JSON.stringify(t)},"id":${id},"d":${d.toExponential()}}`,
      ),
    );
    expect(await select("t, id, d")).toEqual(records.map(({ t, id, d }) => [t, String(id), d]));
  });
});

onCrateDb((db) => {
  test("objects are typed inside, so no digit is lost and nothing is guessed", async () => {
    const { spec, more, select } = await load(db, [
      '{"o":{"id":9007199254740993,"total":12345678901234567.89,"n":2,"items":[{"q":1}]},"any":{"a":1}}',
      '{"any":[1.0,"x"]}',
    ]);
    await more([
      '{"o":{"n":2.75,"items":[{"q":1e20,"new":true}]}}',
      '{"o":{"items":[{"q":{"w":2}}]}}',
    ]);
    expect(
      await select(`o['id'], o['total'], o['n'], o['items']['q'], o['items']['new'], "any"`),
    ).toEqual([
      ["9007199254740993", "12345678901234567.89", 2, "[1]", "[null]", '{"a":1}'],
      [null, null, null, null, null, '[1.0,"x"]'],
      [null, null, 2.75, "[100000000000000000000]", "[true]", null],
    ]);
    expect(await deadLettersOf(cluster, spec)).toMatchObject([{ field: "o.items.q" }]);
  });

  test("a dynamic object's new key is declared before it is written", async () => {
    const table = await db.createTable(
      "id BIGINT PRIMARY KEY, o OBJECT(DYNAMIC), raw OBJECT(IGNORED)",
    );
    const { more } = await load(db, ['{"id":1,"o":{"n":20},"raw":{"a.b":[1,"x"]}}'], { table });
    expect(
      await more(['{"id":2,"o":{"n":20.5}}', '{"id":3,"raw":{"n":18446744073709551615}}']),
    ).toMatchObject({ deadLetters: 1 });
    expect(await db.select("o['n'], raw", table)).toEqual([
      [20, '{"a.b":[1,"x"]}'],
      [20.5, null],
    ]);
  });

  test("an object's new keys are added however many come in one batch", async () => {
    const { more } = await load(db, ['{"m":{"a":1}}']);
    const lines = Array.from({ length: 120 }, (_, n) => `{"m":{"q${n}":1}}`);
    expect(await more([...lines, '{"m":{"x.y":1}}', '{"m":{"x_y":2}}'])).toMatchObject({
      written: 123,
    });
  });

  test("text too long for an indexed column is a dead letter that names the field", async () => {
    const { spec, more } = await load(db, ['{"body":"short"}']);
    await more([JSON.stringify({ body: "x".repeat(40_000) })]);
    expect(await deadLettersOf(cluster, spec)).toMatchObject([{ field: "body" }]);
  });
});
