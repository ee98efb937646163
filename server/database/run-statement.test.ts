import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/server/demo/ports";
import { onEachDatabase } from "@/test/support/databases";
import { Database } from "./database";
import { listTables } from "./list-tables";
import { runStatement } from "./run-statement";
import { onlyReads, tableCreatedBy } from "./statements";

function connect(url) {
  const database = new Database(url, 1);
  onTestFinished(() => database.close());
  return database;
}

onEachDatabase((db) => {
  const run = (sql, options = {}, signal = undefined) =>
    runStatement(db.database, { sql, maxRows: 100, readOnly: false, ...options }, signal);

  test("values keep every digit", async () => {
    const object = db.isCrateDb ? "{id = 9007199254740993}" : `'{"id":9007199254740993}'::json`;
    const { columns, rows } = await run(
      `SELECT 9007199254740993 AS a, '0.000000001'::numeric(20, 9) AS a, ${object} AS o, 'NaN'::double precision AS f;`,
    );
    expect(columns.map(({ name, kind }) => `${name}:${kind}`)).toEqual([
      "a:number",
      "a:number",
      "o:json",
      "f:number",
    ]);
    expect(rows).toEqual([["9007199254740993", "0.000000001", '{"id":9007199254740993}', "NaN"]]);
  });

  test("rows are capped, and the connection serves the next statement", async () => {
    const series = (count) => run(`SELECT * FROM generate_series(1, ${count})`, { readOnly: true });
    expect(await series(100_000)).toMatchObject({ truncated: true, rows: { length: 100 } });
    expect(await series(100)).toMatchObject({ truncated: false, rows: { length: 100 } });
  });

  test("rows larger than a network packet arrive whole", async () => {
    const { rows } = await run("SELECT repeat('é', 300000) FROM generate_series(1, 3)");
    expect(rows).toEqual(Array(3).fill(["é".repeat(300_000)]));
  });

  test("a write reports its count, and is refused as a read", async () => {
    const table = await db.createTable("id INTEGER PRIMARY KEY");
    const insert = `/* note */ INSERT INTO ${table} VALUES (1), (2)`;
    await expect(run(insert, { readOnly: true })).rejects.toMatchObject({ kind: "forbidden" });
    expect(await run(insert.replace("/* note */", ""))).toMatchObject({
      command: "INSERT 0 2",
      readOnly: false,
    });
  });

  test.each([
    ["SELEC 1", /SELEC/],
    ["SELECT * FROM no_such_table", /no_such_table/],
    ["SELECT 1; SELECT 2", /one at a time/],
    ["-- only a comment", /no statement/],
  ])("%s is the user's error", async (sql, message) => {
    await expect(run(sql)).rejects.toMatchObject({
      kind: "invalid",
      message: expect.stringMatching(message),
    });
  });

  test("leaving cancels the statement", async () => {
    const slow = "SELECT count(*) FROM generate_series(1, 100000) a, generate_series(1, 1000000) b";
    await expect(run(slow, {}, AbortSignal.timeout(500))).rejects.toThrow(/cancel|killed/i);
  }, 20_000);

  test("a setting does not pass to the next caller", async () => {
    const database = connect(db.url);
    const ask = (sql) => runStatement(database, { sql, maxRows: 1, readOnly: false });
    await ask("SET search_path TO elsewhere");
    expect((await ask("SELECT current_schema")).rows).toEqual([[db.isCrateDb ? "doc" : "public"]]);
  });

  test("tables are listed with their columns and keys", async () => {
    const table = await db.createTable(`b INTEGER, "user" TEXT, v TEXT, PRIMARY KEY (b, "user")`);
    expect((await listTables(db.database)).find(({ name }) => name.endsWith(table))).toMatchObject({
      key: ["b", "user"],
      columns: [{ name: "b", nullable: false }, { name: "user" }, { name: "v", nullable: true }],
    });
  });

  test("a wrong password is named and not repeated", async () => {
    const url = Object.assign(new URL(db.url), { password: "canary-77" }).href;
    const failure = await connect(url)
      .identify()
      .catch((error) => error);
    expect(failure).toMatchObject({
      kind: "refused",
      message: expect.stringMatching(/user and password/),
    });
    expect(failure.message).not.toContain("canary");
  });
});

test("a closed port is an outage that names the address", async () => {
  const port = await freePort();
  await expect(connect(`postgres://weir@127.0.0.1:${port}/doc`).identify()).rejects.toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining(`127.0.0.1:${port} does not answer (connection refused)`),
  });
});

test.each([
  [`(SELECT 'insert', "update" FROM t) -- delete`, true],
  ["WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone", false],
  ["EXPLAIN ANALYZE SELECT 1", false],
  ["SELECT * INTO copy FROM t", false],
  ["COPY t TO DIRECTORY '/tmp'", false],
])("%s only reads: %s", (sql, expected) => {
  expect(onlyReads(sql)).toBe(expected);
});

test("the table of a CREATE TABLE is found as the database would name it", () => {
  expect(tableCreatedBy('-- mine\ncreate table IF NOT EXISTS Shop . "Odd ""One"""(a INT)')).toEqual(
    { schema: "shop", name: 'Odd "One"' },
  );
  expect(tableCreatedBy("DROP TABLE t")).toBeNull();
});
