import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/server/demo/ports";
import { sleep } from "@/server/waiting";
import { connectionsTo, serveConsole } from "./support/console";
import { onEachDatabase, testDatabase } from "./support/databases";
import { countsOf, PATIENTLY, specFor } from "./support/jobs";
import { newTopic, numbered, sendValues, sharedCluster } from "./support/kafka";
import { ownKafka } from "./support/own-servers";
import { servers } from "./support/servers";
import { spawnWeir } from "./support/weir-process";

const cluster = sharedCluster();
const WEIR_WORKER_TOKEN = "a-token-of-the-workers";

function joinConsole(url, env) {
  const worker = spawnWeir(["worker", "--console", url], { env });
  onTestFinished(() => worker.stop("SIGKILL").then(() => {}));
  return worker;
}

/** A topic whose every partition gets 50 more numbered records at each `send`. */
async function numberedTopic(partitions) {
  const topic = await newTopic(cluster, partitions);
  const feed = {
    name: topic.name,
    sent: 0,
    async send() {
      for (let partition = 0; partition < partitions; partition++) {
        const values = numbered(50, feed.sent).map((id) => `{"id":${id}}`);
        await sendValues(cluster, topic, values, partition);
        feed.sent += values.length;
      }
    },
  };
  await feed.send();
  return feed;
}

onEachDatabase((db) => {
  test("two workers share a job, and when one is killed the other loses nothing", async () => {
    const env = { ...connectionsTo(db.url), WEIR_WORKER_TOKEN };
    const [{ api, url }, feed] = await Promise.all([serveConsole(env), numberedTopic(4)]);
    const spec = specFor(feed.name, db.tableName());
    await api("jobs", spec);

    let isFeeding = true;
    const feeding = (async () => {
      for (; isFeeding; await sleep(50)) await feed.send();
    })();
    const stopFeeding = () => {
      isFeeding = false;
      return feeding;
    };
    onTestFinished(stopFeeding);
    const shares = async () =>
      Object.fromEntries(
        (await api("workers")).workers.map(({ isLocal, jobs }) => [
          isLocal ? "local" : "joined",
          jobs[0]?.partitions.length,
        ]),
      );
    const newest = async () => (await api(`jobs/${spec.name}/timeline`)).events[0];

    const joined = joinConsole(url, env);
    await expect.poll(shares, PATIENTLY).toEqual({ local: 2, joined: 2 });
    await expect
      .poll(newest, PATIENTLY)
      .toMatchObject({ kind: "rebalanced", message: expect.stringMatching(/holds 2 .* holds 2 /) });
    await joined.stop("SIGKILL");
    await expect.poll(shares, PATIENTLY).toMatchObject({ local: 4 });
    await stopFeeding();

    const { sent } = feed;
    await expect
      .poll(() => api(`jobs/${spec.name}`), PATIENTLY)
      .toMatchObject({ lag: 0, counts: { read: sent, written: sent, deadLetters: 0 } });
    expect(await db.select("count(*), count(DISTINCT id)", spec.destination.table)).toEqual([
      [`${sent}`, `${sent}`],
    ]);
  }, 120_000);
});

test("a worker carries on while the console is away, and rejoins with the token that it kept", async () => {
  const db = testDatabase("PostgreSQL", servers.postgres);
  onTestFinished(() => db.database.close());
  const env = connectionsTo(db.url);
  const first = await serveConsole({ ...env, WEIR_WORKERS: "0" });
  const feed = await numberedTopic(1);
  const spec = specFor(feed.name, db.tableName());
  expect(await first.api("jobs", spec)).toMatchObject({
    state: "waiting",
    reason: expect.stringContaining("weir worker"),
  });

  const tokenFile = join(first.dataDir, "worker-token");
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  const worker = joinConsole(first.url, {
    ...env,
    WEIR_WORKER_TOKEN: readFileSync(tokenFile, "utf8"),
  });
  await expect.poll(() => countsOf(cluster, spec), PATIENTLY).toMatchObject({ written: 50 });

  await first.stop("SIGKILL");
  await sendValues(cluster, feed, ['{"id":50,"added_meanwhile":true}']);
  await expect.poll(() => countsOf(cluster, spec), PATIENTLY).toMatchObject({ written: 51 });

  const args = ["serve", "--port", new URL(first.url).port, "--data-dir", first.dataDir];
  const second = spawnWeir(args, { env: { ...env, WEIR_WORKERS: "0" } });
  onTestFinished(() => second.stop("SIGKILL").then(() => {}));
  await expect
    .poll(async () => (await first.api(`jobs/${spec.name}/timeline`)).events, PATIENTLY)
    .toContainEqual(
      expect.objectContaining({
        kind: "schema",
        message: expect.stringContaining("added_meanwhile"),
      }),
    );
  expect(await worker.stop()).toBe(0);
  expect((await first.api("workers")).workers).toEqual([]);
}, 120_000);

test("a worker with the wrong token, address or cluster says so and takes no work", async () => {
  const env = { ...connectionsTo(servers.postgres.url), WEIR_WORKER_TOKEN };
  const [{ api, url }, otherKafka] = await Promise.all([
    serveConsole({ ...env, WEIR_WORKERS: "0" }),
    ownKafka(),
  ]);
  const refusal = async (address, changes) => {
    const worker = joinConsole(address, { ...env, ...changes });
    expect(await worker.finished).toBe(1);
    return worker.stderr;
  };

  expect(await refusal(url, { WEIR_WORKER_TOKEN: "" })).toMatch(/needs the console's token/);
  expect(await refusal(url, { WEIR_WORKER_TOKEN: "another-token-altogether" })).toMatch(
    /token is missing or wrong/,
  );
  const closed = `http://127.0.0.1:${await freePort()}`;
  expect(await refusal(closed)).toContain(`${closed} does not answer`);
  expect(await refusal(url, { WEIR_KAFKA_BROKERS: otherKafka.brokers.join() })).toMatch(
    /Kafka cluster .* is not the console's/,
  );
  expect((await api("workers")).workers).toEqual([]);
}, 120_000);
