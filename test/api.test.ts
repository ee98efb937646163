import { readdirSync } from "node:fs";
import { get } from "node:http";
import { expect, test } from "vitest";
import { endpoints } from "@/lib/api/endpoints";
import { freePort } from "@/server/demo/ports";
import { connectionsTo, serveConsole } from "./support/console";
import { onEachDatabase } from "./support/databases";
import { PATIENTLY, specFor } from "./support/jobs";
import { newTopic, sendValues, sharedCluster } from "./support/kafka";
import { ownDataDir } from "./support/own-servers";
import { servers } from "./support/servers";
import { spawnWeir } from "./support/weir-process";

const cluster = sharedCluster();
const reading = (device, second) =>
  `{"deviceId":"${device}","ts":"2025-08-19T12:00:0${second}Z","temperature":21}`;
const failure = (status, kind, message = /./) => ({
  status,
  error: { kind, message: expect.stringMatching(message) },
});

onEachDatabase((db) => {
  test("a preview suggests a key, counts its collisions and creates nothing", async () => {
    const { api } = await serveConsole(connectionsTo(db.url));
    const topic = await newTopic(cluster);
    await sendValues(cluster, topic, [reading("a", 1), reading("a", 2), reading("b", 1), "junk"]);
    const table = db.tableName();
    const previewWith = (key) =>
      api("previews", specFor(topic.name, table, { destination: { key } }));

    const preview = endpoints.previewJob.reply.parse(await previewWith(undefined));
    expect(preview).toMatchObject({
      exists: false,
      sampled: 4,
      outcome: { rows: 3, deadLetters: 1 },
    });
    expect(preview.suggestedKeys[0]).toMatchObject({ key: ["deviceid", "ts"], collisions: 0 });
    expect(preview.columns[0]).toMatchObject({
      name: "deviceid",
      note: expect.stringContaining("deviceId"),
    });
    expect(await previewWith(["ts"])).toMatchObject({ exists: false, key: { collisions: 1 } });
    expect(await previewWith(["nope"])).toMatchObject(failure(400, "invalid", /nope/));

    expect(await api("tables", { ddl: preview.ddl })).toMatchObject({ name: preview.table });
    expect(await api("tables", { ddl: preview.ddl })).toMatchObject(
      failure(400, "invalid", /exists/),
    );
    expect(await api("tables", { ddl: `DROP TABLE ${preview.table}` })).toMatchObject(
      failure(400, "invalid"),
    );
  });

  test("a job is created, measured, edited, halted, resumed and deleted", async () => {
    const { api } = await serveConsole(connectionsTo(db.url));
    const topic = await newTopic(cluster);
    await sendValues(cluster, topic, [reading("a", 1), "junk"]);
    const table = db.tableName();
    const wanted = specFor(topic.name, table);
    const path = `jobs/${wanted.name}`;
    const job = () => api(path);

    const { spec } = await api("jobs", wanted);
    expect(spec.destination.columns).toContainEqual(
      expect.objectContaining({ name: "deviceid", field: "deviceId" }),
    );
    expect(await api("jobs", wanted)).toMatchObject(failure(409, "conflict"));
    await expect
      .poll(job, PATIENTLY)
      .toMatchObject({ state: "running", lag: 0, batchLatencyMs: { p99: expect.any(Number) } });
    expect(endpoints.getJob.reply.parse(await job()).counts).toEqual({
      read: 2,
      written: 1,
      rows: 1,
      replaced: 0,
      deadLetters: 1,
      skipped: 0,
    });
    await expect
      .poll(async () => (await api(`${path}/metrics`)).rowsPerSecond, PATIENTLY)
      .toContain(0.5);
    expect(await api(`${path}/dead-letters`)).toMatchObject({
      deadLetters: [{ offset: "1", value: { text: "junk" } }],
    });

    const edit = (change) => api(path, { spec: { ...spec, ...change }, revision: 1 }, "PUT");
    expect(await edit({ destination: { type: "table", table: "other" } })).toMatchObject(
      failure(400, "invalid", /new job/),
    );
    expect(await edit({ batch: { maxRecords: 5 } })).toMatchObject({ revision: 2 });
    expect(await edit({})).toMatchObject(failure(409, "conflict", /now at 2/));

    const away = db.tableName();
    await db.sql(`ALTER TABLE ${table} RENAME TO ${away}`);
    await sendValues(cluster, topic, [reading("a", 2)]);
    await expect
      .poll(job, PATIENTLY)
      .toMatchObject({ state: "halted", reason: expect.stringContaining(table), lag: 1 });
    await db.sql(`ALTER TABLE ${away} RENAME TO ${table}`);
    await api(`${path}/resume`, undefined, "POST");
    await expect.poll(job, PATIENTLY).toMatchObject({ state: "running", counts: { written: 2 } });
    await api(`${path}/pause`, undefined, "POST");
    await api(`${path}/pause`, undefined, "POST");
    const kinds = (await api(`${path}/timeline`)).events.map(({ kind }) => kind).reverse();
    expect(kinds.filter((kind) => kind !== "rebalanced")).toEqual([
      "created",
      "schema",
      "edited",
      "halted",
      "resumed",
      "paused",
    ]);
    expect(await job()).toMatchObject({
      topics: [topic.name],
      table: expect.stringMatching(`^\\w+\\.${table}$`),
    });

    expect(await api(path, undefined, "DELETE")).toMatchObject({ deleted: wanted.name });
    expect(await job()).toMatchObject(failure(404, "not-found"));
    await api("jobs", wanted);
    await expect.poll(job, PATIENTLY).toMatchObject({ revision: 1, lag: 0, counts: { read: 3 } });
    expect(await db.select("count(*)", table)).toEqual([["2"]]);
  });
});

test("every route is in the OpenAPI document, and every failure has the one form", async () => {
  const { api, url } = await serveConsole(connectionsTo(servers.postgres.url));
  const routes = readdirSync("app/api", { recursive: true })
    .filter((file) => file.endsWith("route.ts") && !/openapi|unknown/.test(file))
    .map((file) => `/api/${file.replace("/route.ts", "").replace(/\[(\w+)\]/g, "{$1}")}`);
  expect(Object.keys((await api("openapi.json")).paths).sort()).toEqual(routes.sort());

  expect(await api("nothing/here")).toMatchObject(failure(404, "not-found"));
  expect(await api("topics/no_such_topic/records")).toMatchObject(
    failure(404, "not-found", /no_such_topic/),
  );
  expect(await api("topics/t/records?limit=0")).toMatchObject(failure(400, "invalid", /`limit`/));
  expect(await api("jobs", { name: "a" })).toMatchObject(
    failure(400, "invalid", /`source` is missing/),
  );
  expect(await api("workers/orders")).toMatchObject(failure(401, "unauthorized"));
  const broken = await fetch(`${url}/api/sql`, { method: "POST", body: "SELECT 1" });
  expect({ status: broken.status, ...(await broken.json()) }).toMatchObject(
    failure(400, "invalid", /JSON/),
  );
});

test("another site's page cannot drive the console", async () => {
  const { url } = await serveConsole(connectionsTo(servers.postgres.url));
  const statusWith = (headers, path = "/api/topics") =>
    new Promise((resolve) =>
      get(url + path, { headers }, (response) => resolve(response.resume().statusCode)),
    );

  expect(await statusWith({ origin: url, "sec-fetch-site": "same-origin" })).toBe(200);
  expect(
    await statusWith({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" }, "/"),
  ).toBe(200);
  expect(await statusWith({ host: "rebound.example" }, "/")).toBe(403);
  expect(await statusWith({ host: "127.0.0.1.rebound.example" })).toBe(403);
  expect(await statusWith({ origin: "https://other.example" })).toBe(403);
  expect(await statusWith({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await statusWith({ origin: "null" })).toBe(403);
  expect(await statusWith({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" })).toBe(403);
});

test("the demo will not listen beyond loopback", async () => {
  const weir = spawnWeir(["demo", "--host", "0.0.0.0", "--data-dir", ownDataDir()], {
    env: connectionsTo(servers.postgres.url),
  });
  expect(await weir.finished).toBe(1);
  expect(weir.stderr).toMatch(/only on loopback/);
});

test("with wrong connections it still serves, names each problem and repeats no password", async () => {
  const wrongPassword = Object.assign(new URL(servers.postgres.url), {
    password: "canary-77",
  }).href;
  const closed = `127.0.0.1:${await freePort()}`;
  const weir = await serveConsole(connectionsTo(wrongPassword, { brokers: [closed] }));

  const replies = await Promise.all(
    ["status", "topics", "tables", "jobs"].map((path) => weir.api(path)),
  );
  expect(replies).toMatchObject([
    {
      kafka: { problem: expect.stringContaining(closed) },
      database: { problem: expect.stringContaining("password") },
    },
    failure(503, "unavailable"),
    failure(502, "refused"),
    { jobs: [] },
  ]);
  expect(JSON.stringify(replies) + weir.stdout + weir.stderr).not.toContain("canary");
});
