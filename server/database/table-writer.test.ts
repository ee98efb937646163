import { expect, test } from "vitest";
import { onCrateDb, onEachDatabase } from "@/test/support/databases";
import { TableWriter } from "./table-writer";

async function writerFor({ database }, name) {
  const table = await database.describeTable(await database.resolve(name));
  const options = { key: table.primaryKey, guard: null, keysAreDistinct: false };
  return new TableWriter(database, (await database.server()).dialect, table, options);
}

const numbered = (count, rest) => Array.from({ length: count }, (_, id) => [id, ...rest(id)]);

onEachDatabase((db) => {
  test("every scalar arrives exact, and null is not empty", async () => {
    const table = await db.createTable(
      `id INTEGER PRIMARY KEY, t TEXT, n BIGINT, s SMALLINT, d DOUBLE PRECISION, r REAL, m NUMERIC(20, 2),
       b BOOLEAN, at TIMESTAMPTZ, plain TIMESTAMP, u UUID`,
    );
    const text = `'"\\; DROP TABLE x; -- 😀\n`;
    const uuid = "0e8a1c2e-7b6f-4c57-9d0e-3f1a2b3c4d5e";
    const year1 = Date.parse("0001-01-01T00:00:00Z");
    const last = Date.parse("9999-12-31T23:59:59.999Z");
    const rejections = await (await writerFor(db, table)).write([
      [
        1,
        text,
        9007199254740993n,
        -32768,
        0.1 + 0.2,
        21.4,
        "12345678901234567.89",
        true,
        1755604800123,
        1755604800000,
        uuid,
      ],
      [2, "", -9007199254740991, 0, 5e-324, 0, "10000", false, year1, last, null],
      [3, null, null, null, null, null, null, null, null, null, null],
    ]);

    expect(rejections).toEqual([]);
    expect(await db.select("*", table)).toEqual([
      [
        1,
        text,
        "9007199254740993",
        -32768,
        0.30000000000000004,
        21.4,
        "12345678901234567.89",
        true,
        "2025-08-19T12:00:00.123Z",
        "2025-08-19T12:00:00",
        uuid,
      ],
      [
        2,
        "",
        "-9007199254740991",
        0,
        5e-324,
        0,
        "10000.00",
        false,
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59.999",
        null,
      ],
      [3, null, null, null, null, null, null, null, null, null, null],
    ]);
  });

  test("arrays keep quotes, nulls and emptiness", async () => {
    const table = await db.createTable(
      "id INTEGER PRIMARY KEY, tags TEXT[], ns BIGINT[], ats TIMESTAMPTZ[]",
    );
    await (await writerFor(db, table)).write([
      [1, ['x","y', "NULL", null, "\\"], [9007199254740993n], [1755604800000]],
      [2, [], null, []],
    ]);
    expect(await db.select("*", table)).toEqual([
      [
        1,
        JSON.stringify(['x","y', "NULL", null, "\\"]),
        "[9007199254740993]",
        '["2025-08-19T12:00:00Z"]',
      ],
      [2, "[]", null, "[]"],
    ]);
  });

  test("the last row of a key wins, and writing again changes nothing", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY, v TEXT");
    const writer = await writerFor(db, table);
    const rows = [
      [1, "a"],
      [2, "b"],
      [1, "c"],
    ];
    for (const _ of [1, 2]) expect(await writer.write(rows)).toEqual([]);
    expect(await db.select("*", table)).toEqual([
      [1, "c"],
      [2, "b"],
    ]);
  });

  test("a refused row is returned with its reason, and its neighbours land", async () => {
    const table = await db.createTable(
      "id INTEGER PRIMARY KEY, v INTEGER NOT NULL CHECK (v >= 0), u UUID",
    );
    const rows = numbered(500, (id) => [
      id === 7 ? -1 : id === 300 ? null : id,
      id === 499 ? "nope" : null,
    ]);
    const rejections = await (await writerFor(db, table)).write(rows);

    expect(
      rejections.map(({ row, reason }) => [row[0], reason]).sort((a, b) => a[0] - b[0]),
    ).toEqual([
      [7, expect.stringMatching(/constraint/i)],
      [300, expect.stringMatching(/null/)],
      [499, expect.stringMatching(/uuid/i)],
    ]);
    expect(await db.select("count(*)", table)).toEqual([["497"]]);
  });

  test("a refused row does not take an earlier row of its key with it", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY, v INTEGER CHECK (v >= 0)");
    const rejections = await (await writerFor(db, table)).write([
      [1, 4],
      [1, 5],
      [1, -1],
      [1, -2],
    ]);
    expect(rejections.map(({ row }) => row[1])).toEqual([-2, -1]);
    expect(await db.select("*", table)).toEqual([[1, 5]]);
  });

  test("a table of only a key tells a present row from a refused one", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY CHECK (id >= 0)");
    const writer = await writerFor(db, table);
    await writer.write([[1]]);
    expect((await writer.write([[1], [-1], [2]])).map(({ row }) => row)).toEqual([[-1]]);
    expect(await db.select("*", table)).toEqual([[1], [2]]);
  });

  test("a table without a key gets each good row once", async () => {
    const table = await db.createTable("v INTEGER CHECK (v >= 0), at TIMESTAMPTZ");
    const rejections = await (await writerFor(db, table)).write([
      [1, 0],
      [1, 0],
      [-1, 0],
      [2, null],
    ]);
    expect(rejections).toHaveLength(1);
    expect(await db.select("v", table)).toEqual([[1], [1], [2]]);
  });

  test("an absent value takes the default, a null stays null, and generated columns are computed", async () => {
    const stored = db.isCrateDb ? "" : "STORED";
    const table = await db.createTable(
      `id INTEGER PRIMARY KEY, site TEXT DEFAULT 'home', twice INTEGER GENERATED ALWAYS AS (id * 2) ${stored}, v INTEGER`,
    );
    await (await writerFor(db, table)).write([[1], [2, null], [3, "away"]]);
    expect(await db.select("id, site, twice", table)).toEqual([
      [1, "home", 2],
      [2, null, 4],
      [3, "away", 6],
    ]);
  });

  test("a row is deleted by a decimal key before any refresh", async () => {
    const table = await db.createTable("id NUMERIC(10, 2) PRIMARY KEY, v TEXT");
    const writer = await writerFor(db, table);
    await writer.write([
      ["1.5", "a"],
      ["2", "b"],
      ["3.25", "c"],
    ]);
    const deletes = [["1.5"], ["2"]];
    await writer.write(deletes, undefined, new Set(deletes));
    expect(await db.select("v", table)).toEqual([["c"]]);
  });

  test("nothing is sent once the check before sending throws", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY, v TEXT");
    const lost = new Error("lease lost");
    const write = (await writerFor(db, table)).write([[1, "a"]], () => {
      throw lost;
    });
    await expect(write).rejects.toBe(lost);
    expect(await db.select("count(*)", table)).toEqual([["0"]]);
  });

  test("a dropped table is a halt, not a bad row", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY, v TEXT");
    const writer = await writerFor(db, table);
    await db.sql(`DROP TABLE ${table}`);
    await expect(writer.write([[1, "a"]])).rejects.toMatchObject({ kind: "not-found" });
  });
});

onCrateDb((db) => {
  const partitioned = () =>
    db.createTable(
      `id INTEGER, at TIMESTAMPTZ, v TEXT, month TIMESTAMPTZ GENERATED ALWAYS AS date_trunc('month', at),
       PRIMARY KEY (id, at, month)`,
      "PARTITIONED BY (month)",
    );
  const january = Date.UTC(2025, 0, 5);

  test("a partitioned table is upserted through its generated key", async () => {
    const table = await partitioned();
    const writer = await writerFor(db, table);
    await writer.write([[1, january, "a"]]);
    await writer.write([
      [1, january, "b"],
      [2, Date.UTC(2025, 1, 5), "c"],
    ]);
    expect(await db.select("id, v", table)).toEqual([
      [1, "b"],
      [2, "c"],
    ]);
  });

  test("a blocked partition is an outage and a closed one a halt, though both only shorten the count", async () => {
    const table = await partitioned();
    const writer = await writerFor(db, table);
    await writer.write([[1, january, "a"]]);
    const partition = `ALTER TABLE ${table} PARTITION (month = '2025-01-01')`;

    await db.sql(`${partition} SET ("blocks.write" = true)`);
    await expect(writer.write([[2, january, "b"]])).rejects.toMatchObject({ kind: "unavailable" });
    await db.sql(`${partition} SET ("blocks.write" = false)`);
    await db.sql(`${partition} CLOSE`);
    await expect(writer.write([[2, january, "b"]])).rejects.toThrow(/closed/);
  });

  test("a write-blocked table is an outage", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY, v TEXT");
    const writer = await writerFor(db, table);
    await db.sql(`ALTER TABLE ${table} SET ("blocks.write" = true)`);
    await expect(writer.write([[1, "a"]])).rejects.toMatchObject({ kind: "unavailable" });
    await db.sql(`ALTER TABLE ${table} SET ("blocks.write" = false)`);
    expect(await (await writerFor(db, table)).write([[1, "a"]])).toEqual([]);
  });

  test("its own types are written, and values that it drops are found", async () => {
    const table = await db.createTable(
      "id INTEGER PRIMARY KEY, n BIGINT, t TEXT, ip IP, at GEO_POINT, shape GEO_SHAPE, vector FLOAT_VECTOR(2), b BYTE",
    );
    const rejections = await (await writerFor(db, table)).write([
      [1, 1, "a\0b", "10.0.0.1", "POINT (9.5 47.25)", "POINT (1 2)", [1.5, 2], -128],
      [2, 2n ** 63n - 1n],
      [3, 1, "x".repeat(40_000)],
      [4, 1, "", "not an address"],
      [5, 1, "", null, "POINT (500 500)"],
      [6, 1, "", null, null, "not a shape"],
      [7, 1, "", null, null, null, [1]],
    ]);
    expect(rejections.map(({ row }) => row[0]).sort()).toEqual([2, 3, 4, 5, 6, 7]);
    expect(await db.select("id, t, ip, round(longitude(at) * 10), vector, b::int", table)).toEqual([
      [1, "a\0b", "10.0.0.1", "95", "[1.5,2]", -128],
    ]);
  });
});
