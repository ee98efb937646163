import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/server/demo/ports";
import { createTopic, deleteRecords, deleteTopic } from "@/server/kafka/admin";
import { connectionsTo, runJobFile } from "./support/console";
import { onEachDatabase, testDatabase } from "./support/databases";
import { countsOf, PATIENTLY, specFor } from "./support/jobs";
import { newTopic, sendValues, sharedCluster } from "./support/kafka";
import { servers } from "./support/servers";

const cluster = sharedCluster();

onEachDatabase((db) => {
  test("--to-end loads the topic, exits 0, and its rows are visible at once", async () => {
    const topic = await newTopic(cluster, 3);
    await sendValues(cluster, topic, ['{"id":1}', "junk", '{"id":2}']);
    const table = db.tableName();
    const yaml = `name: ${table}\nsource:\n  topics: [${topic.name}]\ndestination: { type: table, table: ${table} }\n`;
    const weir = runJobFile(yaml, connectionsTo(db.url), "--to-end");

    expect(await weir.finished).toBe(0);
    expect(weir.stdout).toContain("3 records read, 2 rows written, 1 dead letters");
    expect(await db.sql(`SELECT id FROM ${table} ORDER BY id`)).toEqual([["1"], ["2"]]);
  });

  test("a run after its topic was re-created stops and says so, and overwrites nothing", async () => {
    const topic = await newTopic(cluster);
    const spec = specFor(topic.name, db.tableName());
    const run = (...flags) => runJobFile(spec, connectionsTo(db.url), "--to-end", ...flags);
    await sendValues(cluster, topic, ['{"id":1}']);
    await run().finished;
    await deleteTopic(cluster, topic.name);
    await createTopic(cluster, { name: topic.name, partitions: 1 });
    await sendValues(cluster, topic, ['{"id":2}']);

    const refused = run();
    expect(await refused.finished).toBe(1);
    expect(refused.stderr).toMatch(/created again.*--accept-loss/);
    expect(await run("--accept-loss").finished).toBe(0);
    expect(await db.select("id", spec.destination.table)).toEqual([["1"], ["2"]]);
  });

  test("without --to-end it shows progress, and a halt exits 1 with the reason", async () => {
    const topic = await newTopic(cluster);
    await sendValues(cluster, topic, ['{"id":1}']);
    const spec = specFor(topic.name, db.tableName());
    const weir = runJobFile(spec, connectionsTo(db.url));
    await expect.poll(() => weir.stdout, PATIENTLY).toMatch(/running, \d+ rows\/s, lag 0/);

    await db.sql(`DROP TABLE ${spec.destination.table}`);
    await sendValues(cluster, topic, ['{"id":2}']);
    expect(await weir.finished).toBe(1);
    expect(weir.stderr).toMatch(new RegExp(`^weir: .*${spec.destination.table}`, "m"));
    expect(await countsOf(cluster, spec)).toMatchObject({ read: 1, deadLetters: 0 });
  });
});

test("each wrong input ends at once with one line that has the cause and the fix", async () => {
  const { name: topic } = await newTopic(cluster);
  const good = { job: specFor(topic, "unused"), env: connectionsTo(servers.postgres.url) };
  const closed = `127.0.0.1:${await freePort()}`;
  const wrongPassword = Object.assign(new URL(servers.postgres.url), {
    password: "canary-77",
  }).href;
  const cases = [
    [{ env: { ...good.env, WEIR_KAFKA_BROKERS: closed } }, `${closed}.*Check`],
    [
      { env: { ...good.env, WEIR_DATABASE_URL: `postgres://weir@${closed}/doc` } },
      `${closed}.*Check`,
    ],
    [{ env: { ...good.env, WEIR_DATABASE_URL: wrongPassword } }, "refused the login.*password"],
    [{ env: {} }, "Set WEIR_KAFKA_BROKERS"],
    [{ job: specFor("no_such_topic", "unused") }, "no_such_topic"],
    [{ job: specFor(topic, "a.b.c") }, "`destination.table`.*schema.name"],
    [{ job: { ...good.job, sorce: {} } }, "`sorce` is not a known key"],
    [{ job: '{"name": "a",\n"source": {' }, "not valid JSON or YAML.*line 2"],
  ];

  for (const [change, message] of cases) {
    const { job, env } = { ...good, ...change };
    const weir = runJobFile(job, env, "--to-end");
    expect(await weir.finished).toBe(1);
    expect(weir.stderr).toMatch(new RegExp(`^weir: .*${message}.*\n$`));
    expect(weir.stderr).not.toContain("canary");
  }
});

test("--accept-loss continues past an expired position", async () => {
  const db = testDatabase("PostgreSQL", servers.postgres);
  onTestFinished(() => db.database.close());
  const topic = await newTopic(cluster);
  await sendValues(cluster, topic, ['{"id":1}']);
  const table = db.tableName();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a job file's variable
  const spec = specFor("${TOPIC}", table);
  const env = { ...connectionsTo(db.url), TOPIC: topic.name };
  const run = (...flags) => runJobFile(spec, env, "--to-end", ...flags).finished;
  expect(await run()).toBe(0);

  await sendValues(cluster, topic, ['{"id":2}', '{"id":3}']);
  await deleteRecords(cluster, { topic: topic.name, partition: 0, offset: 2 });
  expect(await run()).toBe(1);
  expect(await run("--accept-loss")).toBe(0);
  expect(await db.select("id", table)).toEqual([["1"], ["3"]]);
});
