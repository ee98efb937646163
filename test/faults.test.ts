import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFailed, test } from "vitest";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { createTopic } from "@/server/kafka/admin";
import { Cluster } from "@/server/kafka/cluster";
import { describeGroup } from "@/server/kafka/groups";
import { Producer } from "@/server/kafka/producer";
import { workerIdOf } from "@/server/runtime/local-members";
import { connectionsTo, runJobFile } from "./support/console";
import { testDatabase } from "./support/databases";
import { countsOf, deadLettersOf, PATIENTLY, specFor } from "./support/jobs";
import { closing } from "./support/kafka";
import { ownCrateDb, ownKafka, ownPostgres } from "./support/own-servers";
import { servers } from "./support/servers";

const SEED = Number(process.env.TEST_SEED ?? 4);
const NAME = "orders";
const RECORDS_PER_FAULT = 2000;

/**
 * Each key is updated a few times and then left alone, so that a later update cannot hide a lost or
 * a stale write. Among the updates are broken records, misfits, tombstones and filtered ones.
 */
class Feed {
  rows = new Map();
  deadLetters = [];
  read = 0;
  skipped = 0;

  constructor(private producer) {}

  async send(count) {
    const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED + this.read, numRuns: count });
    const records = dice.map((roll) => {
      const sequence = this.read++;
      const id = Math.floor(sequence / 800) * 200 + (roll % 200);
      const value = this.valueOf(id, sequence, Math.floor(roll / 100));
      return { topic: NAME, key: Buffer.from(String(id)), value: value && Buffer.from(value) };
    });
    await this.producer.send(records);
  }

  private valueOf(id, sequence, percentile) {
    const fields = `"id":${id},"sequence":${sequence}`;
    // The first records are clean, so that the sample makes `amount` a number.
    if (sequence < RECORDS_PER_FAULT || percentile > 3) {
      this.rows.set(id, sequence);
      return `{${fields},"amount":1.5}`;
    }
    if (percentile < 2) {
      this.skipped++;
      return percentile === 0 ? null : `{${fields},"test":true}`;
    }
    const bad = percentile === 2 ? `{${fields},` : `{${fields},"amount":"n/a"}`;
    this.deadLetters.push(bad);
    return bad;
  }
}

/** Two `weir run` processes of one job, on servers of their own, and what can befall them. */
async function startPipeline(product, startDatabase) {
  const [kafka, database] = await Promise.all([ownKafka(), startDatabase()]);
  const cluster = closing(new Cluster(kafka, { clientId: "weir-test" }));
  const admin = testDatabase(product, { url: database.adminUrl });
  const db = testDatabase(product, database);
  closing(admin.database);
  closing(db.database);
  await createTopic(cluster, { name: NAME, partitions: 4 });

  const spec = specFor(NAME, NAME, {
    transforms: [{ filter: "test IS NULL" }],
    destination: { key: ["id"] },
    batch: { maxRecords: 50 },
  });
  const feed = new Feed(closing(new Producer(cluster)));
  await feed.send(RECORDS_PER_FAULT);
  const run = (...flags) => runJobFile(spec, connectionsTo(database.url, kafka), ...flags);
  const workers = [run(), run()];

  const read = async () => (await countsOf(cluster, spec)).read;
  async function members() {
    const { state, members } = await describeGroup(cluster, groupOfJob(spec.name));
    return state === "Stable" ? members.map(({ clientId }) => clientId).sort() : state;
  }
  const idsOf = (some) => some.map(({ child }) => workerIdOf(child.pid)).sort();
  const caughtUp = () => expect.poll(read, PATIENTLY).toBe(feed.read);
  async function untilBothRun() {
    await expect.poll(members, PATIENTLY).toEqual(idsOf(workers));
    await caughtUp();
    for (const { child, stderr } of workers) expect(child.exitCode, stderr).toBeNull();
  }

  async function blockWrites(isBlocked) {
    if (db.isCrateDb) return db.sql(`ALTER TABLE ${NAME} SET ("blocks.write" = ${isBlocked})`);
    await admin.database.rows(`ALTER SYSTEM SET default_transaction_read_only = ${isBlocked}`);
    await admin.database.rows("SELECT pg_reload_conf()");
  }

  const faults = {
    async kill(victim) {
      await workers[victim].stop("SIGKILL");
      workers[victim] = run();
    },
    async freeze(victim) {
      workers[victim].child.kill("SIGSTOP");
      // The other can finish only once the group has given up on this one.
      await feed.send(RECORDS_PER_FAULT / 4);
      await caughtUp();
      expect(await members()).toEqual(idsOf([workers[1 - victim]]));
      workers[victim].child.kill("SIGCONT");
    },
    async rebalance(victim) {
      const leaving = workers[victim];
      workers[victim] = run();
      expect(await leaving.stop(), leaving.stderr).toBe(0);
    },
    async restartBroker() {
      await kafka.kill();
      await kafka.restart();
    },
    async restartDatabase() {
      await database.kill();
      await database.restart();
    },
    async blockTable() {
      await blockWrites(true);
      await feed.send(RECORDS_PER_FAULT / 4);
      await delay(2000);
      expect(await read()).toBeLessThan(feed.read);
      await blockWrites(false);
    },
  };
  return { cluster, db, spec, feed, workers, faults, read, untilBothRun };
}

test.for([
  ["CrateDB", ownCrateDb, servers.cratedb.missing],
  ["PostgreSQL", ownPostgres],
])(
  "on %s, kills, freezes, rebalances, restarts and blocked writes leave the exact table and ledger",
  { timeout: 300_000 },
  async ([product, startDatabase, missing], { skip }) => {
    skip(missing !== undefined, missing);
    const { cluster, db, spec, feed, workers, faults, read, untilBothRun } = await startPipeline(
      product,
      startDatabase,
    );
    const history = [];
    onTestFailed(() => {
      console.log([...history, ...workers.map(({ stdout, stderr }) => stdout + stderr)].join("\n"));
    });
    await untilBothRun();

    const names = [...Object.keys(faults), "kill", "kill", "rebalance"];
    const order = fc.shuffledSubarray(names, { minLength: names.length });
    const blow = fc.record({ victim: fc.nat(1), lateByMs: fc.nat(30) });
    const plan = fc.tuple(order, fc.tuple(...names.map(() => blow)));
    const [[shuffled, blows]] = fc.sample(fc.noBias(plan), { seed: SEED, numRuns: 1 });

    let faultsUnderLoad = 0;
    for (const [index, name] of shuffled.entries()) {
      const { victim, lateByMs } = blows[index];
      const before = feed.read;
      await feed.send(RECORDS_PER_FAULT);
      await expect.poll(read, { ...PATIENTLY, interval: 5 }).toBeGreaterThan(before);
      await delay(lateByMs);
      if ((await read()) < feed.read) faultsUnderLoad++;
      history.push(`${new Date().toISOString()} ${name} ${victim}`);
      await faults[name](victim);
      await untilBothRun();
    }
    for (const worker of workers) expect(await worker.stop(), worker.stderr).toBe(0);

    const expected = [...feed.rows].sort((a, b) => a[0] - b[0]).map((row) => row.map(String));
    expect(await db.select("id, sequence", NAME)).toEqual(expected);

    const ledger = await countsOf(cluster, spec);
    const { written, replaced, deadLetters, skipped } = ledger;
    expect(written + replaced + deadLetters + skipped).toBe(feed.read);
    expect(ledger).toMatchObject({
      read: feed.read,
      deadLetters: feed.deadLetters.length,
      skipped: feed.skipped,
    });
    expect(written).toBeGreaterThanOrEqual(feed.rows.size);

    const letters = await deadLettersOf(cluster, spec);
    const byOrigin = new Map(
      letters.map((one) => [`${one.partition}/${one.offset}`, `${one.value}`]),
    );
    expect([...byOrigin.values()].sort()).toEqual(feed.deadLetters.sort());
    expect(faultsUnderLoad).toBeGreaterThan(names.length / 2);
  },
);
