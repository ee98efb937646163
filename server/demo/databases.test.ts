import { existsSync, mkdirSync, realpathSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { ownCrateDb, ownDataDir, ownPostgres } from "@/test/support/own-servers";
import { servers } from "@/test/support/servers";
import { runsAsRoot } from "./cache-dir";
import { databaseFiles } from "./database-files";
import { databaseUser } from "./unprivileged";

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(sql)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

function withLogin(url, username, password) {
  return Object.assign(new URL(url), { username, password }).href;
}

test("PostgreSQL keeps its data and address across a crash", async () => {
  const postgres = await ownPostgres();
  const { url } = postgres;
  await query(url, "CREATE TABLE kept AS SELECT upper('é') AS letter");

  await postgres.kill();
  await expect(query(url, "SELECT 1")).rejects.toThrow(/ECONNREFUSED/);
  await postgres.restart();

  expect(await query(url, "SELECT * FROM kept")).toEqual([{ letter: "É" }]);
  expect(await query(url, "SHOW wal_level")).toEqual([{ wal_level: "logical" }]);
  expect(await query(url, "SHOW listen_addresses")).toEqual([{ listen_addresses: "127.0.0.1" }]);
});

test("PostgreSQL asks for passwords, and weir is no superuser", async () => {
  const { url, adminUrl, dataDir } = await ownPostgres();

  expect(await query(url, "SHOW is_superuser")).toEqual([{ is_superuser: "off" }]);
  expect(await query(adminUrl, "SHOW is_superuser")).toEqual([{ is_superuser: "on" }]);
  await expect(query(withLogin(url, "postgres", "wrong"), "SELECT 1")).rejects.toThrow(
    /password authentication failed/,
  );
  expect(statSync(join(dataDir, "postgres/passwords.json")).mode & 0o777).toBe(0o600);
});

test("CrateDB keeps its data across a crash, and admits no superuser", async ({ skip }) => {
  skip(Boolean(servers.cratedb.missing), servers.cratedb.missing);
  const cratedb = await ownCrateDb();
  const { url, adminUrl, httpUrl } = cratedb;
  const statusOverHttp = async (headers) => {
    const body = JSON.stringify({ stmt: "SELECT 1" });
    return (await fetch(`${httpUrl}/_sql`, { method: "POST", headers, body })).status;
  };
  const basic = (login) => ({ authorization: `Basic ${btoa(login)}` });

  expect(await statusOverHttp({})).toBe(401);
  expect(await statusOverHttp(basic("crate:"))).toBe(401);
  expect(await statusOverHttp(basic(`weir:${new URL(url).password}`))).toBe(200);
  await expect(query(withLogin(url, "crate", "any"), "SELECT 1")).rejects.toThrow(
    /authentication failed/,
  );
  await expect(query(url, "CREATE USER reader")).rejects.toThrow(/Missing 'AL' privilege/);
  await query(adminUrl, "CREATE USER reader");
  await query(adminUrl, "GRANT DQL TO reader");

  await query(url, "CREATE TABLE kept (id INT PRIMARY KEY)");
  await query(url, "INSERT INTO kept VALUES (7)");
  await cratedb.kill();
  await cratedb.restart();
  expect(await query(url, "SELECT id FROM kept WHERE id = 7")).toEqual([{ id: 7 }]);
}, 180_000);

test("a deleted data folder starts clean, and a private one stays private", async () => {
  const postgres = await ownPostgres();
  const files = realpathSync(join(postgres.dataDir, "postgres/files"));
  onTestFinished(() => {
    for (const path of [files, `${files}.link`]) rmSync(path, { recursive: true, force: true });
  });
  await query(postgres.url, "CREATE TABLE gone ()");
  expect(statSync(postgres.dataDir).mode & 0o777).toBe(0o700);

  await postgres.stop();
  rmSync(postgres.dataDir, { recursive: true });
  await postgres.restart();

  await expect(query(postgres.url, "SELECT * FROM gone")).rejects.toThrow(/does not exist/);
});

test("files kept outside a data folder are removed a week after it is gone", async ({ skip }) => {
  skip(!runsAsRoot(), "Only root keeps a database's files outside the data folder.");
  const user = await databaseUser();
  const place = async () => {
    const dir = join(ownDataDir(), "database");
    mkdirSync(dir);
    return { dir, files: await databaseFiles(dir, user) };
  };
  const [inUse, deleted] = [await place(), await place()];
  const age = ({ files }) => utimesSync(`${files}.link`, 0, 0);

  rmSync(deleted.dir, { recursive: true });
  age(inUse);
  await place();
  expect([inUse.files, deleted.files].map(existsSync)).toEqual([true, true]);

  age(deleted);
  await place();
  expect([inUse.files, deleted.files].map(existsSync)).toEqual([true, false]);
});
