import { expect, test } from "vitest";
import { connectionsTo, serveConsole } from "./support/console";
import { PATIENTLY, specFor } from "./support/jobs";
import { ownCrateDb, ownKafka, ownPostgres } from "./support/own-servers";
import { servers, uniqueName } from "./support/servers";

const BATCH = 200;

/** A running job, fed and read only through the console's API. */
async function startPipeline(env) {
  const name = uniqueName("restart");
  let sent = 0;
  const pipeline = {
    weir: await serveConsole(env),
    job: () => pipeline.weir.api(`jobs/${name}`),
    act: (action) => pipeline.weir.api(`jobs/${name}/${action}`, undefined, "POST"),
    async produce() {
      const records = Array.from({ length: BATCH }, () => ({ value: `{"id":${sent++}}` }));
      expect(await pipeline.weir.api(`topics/${name}/records`, { records })).toMatchObject({
        status: 200,
      });
    },
    async expectAllStored() {
      const counts = { read: sent, written: sent, deadLetters: 0, skipped: 0 };
      await expect
        .poll(pipeline.job, PATIENTLY)
        .toMatchObject({ state: "running", lag: 0, counts });
      const stored = () =>
        pipeline.weir.api("sql", { sql: `SELECT count(*), count(DISTINCT id) FROM ${name}` });
      await expect.poll(stored, PATIENTLY).toMatchObject({ rows: [[`${sent}`, `${sent}`]] });
    },
  };
  await pipeline.weir.api("topics", { name, partitions: 3 });
  await pipeline.produce();
  await pipeline.weir.api("jobs", specFor(name, name, { name }));
  await pipeline.expectAllStored();
  return pipeline;
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a killed worker is replaced", async () => {
  const pipeline = await startPipeline(connectionsTo(servers.postgres.url));
  process.kill(pipeline.weir.workerPids()[0], "SIGKILL");
  await pipeline.produce();
  await pipeline.expectAllStored();
  expect(pipeline.weir.workerPids()).toHaveLength(2);
});

test("jobs come back as they were after the console is killed or stopped, and no worker is left", async () => {
  const env = connectionsTo(servers.postgres.url);
  const pipeline = await startPipeline(env);
  const { dataDir, workerPids } = pipeline.weir;
  await pipeline.weir.stop("SIGKILL");
  await expect.poll(() => isRunning(workerPids()[0]), PATIENTLY).toBe(false);

  pipeline.weir = await serveConsole(env, dataDir);
  await pipeline.produce();
  await pipeline.expectAllStored();

  await pipeline.act("pause");
  expect(await pipeline.weir.stop()).toBe(0);
  pipeline.weir = await serveConsole(env, dataDir);
  await pipeline.produce();
  expect(await pipeline.job()).toMatchObject({ state: "paused", lag: BATCH });
  await pipeline.act("resume");
  await pipeline.expectAllStored();
});

test("a job outlasts a killed broker, and its lag is unknown meanwhile", async () => {
  const kafka = await ownKafka();
  const pipeline = await startPipeline(connectionsTo(servers.postgres.url, kafka));
  await pipeline.produce();
  await kafka.kill();
  await expect.poll(pipeline.job, PATIENTLY).toMatchObject({
    state: "waiting",
    lag: null,
    reason: expect.stringContaining(kafka.brokers[0]),
  });

  await kafka.restart();
  await pipeline.produce();
  await pipeline.expectAllStored();
}, 180_000);

test.for([
  ["CrateDB", ownCrateDb, servers.cratedb.missing],
  ["PostgreSQL", ownPostgres],
])(
  "while %s is down a job waits, says so and loses nothing",
  { timeout: 180_000 },
  async ([, start, missing], { skip }) => {
    skip(missing !== undefined, missing);
    const database = await start();
    const pipeline = await startPipeline(connectionsTo(database.url));
    await database.kill();
    await pipeline.produce();
    const waiting = {
      state: "waiting",
      lag: BATCH,
      reason: expect.stringMatching(/database at .* does not answer/),
    };
    await expect.poll(pipeline.job, PATIENTLY).toMatchObject(waiting);

    await database.restart();
    await pipeline.expectAllStored();
  },
);
