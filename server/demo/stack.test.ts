import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Kafka, logLevel } from "kafkajs";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ownDataDir } from "@/test/support/own-servers";
import { cacheDir } from "./cache-dir";
import { replaceWeb } from "./download-site.fixture";
import { findJava } from "./find-java";
import { findKafka } from "./find-kafka";
import { startStack } from "./stack";

vi.mock("./cache-dir", { spy: true });
vi.setConfig({ testTimeout: 180_000 });

const report = () => {};
const kafkaHome = await findKafka({ report });
const java = await findJava({ report });

// Every test has Kafka, an empty cache, and no way to download CrateDB.
beforeEach(async () => {
  vi.stubEnv("KAFKA_HOME", kafkaHome);
  vi.stubEnv("CRATEDB_HOME", undefined);
  if (java !== "java") vi.stubEnv("JAVA_HOME", join(java, "..", ".."));
  cacheDir.mockReturnValue(ownDataDir());
  await replaceWeb({});
});
afterEach(() => vi.unstubAllEnvs());

async function start(options) {
  const stack = await startStack({ report, ...options });
  onTestFinished(stack.stop);
  return stack;
}

async function withAdmin({ brokers }, use) {
  const admin = new Kafka({ brokers, logLevel: logLevel.NOTHING }).admin();
  await admin.connect();
  return use(admin).finally(() => admin.disconnect());
}

/** A server's record is removed only when its process has exited. */
const runningServers = () => readdirSync(join(cacheDir(), "running"));

function useBrokenCrateDb() {
  const home = ownDataDir();
  mkdirSync(join(home, "bin"));
  writeFileSync(join(home, "bin/crate"), "#!/bin/sh\nsleep 1\necho 'ERROR no heap'\nexit 1\n", {
    mode: 0o755,
  });
  vi.stubEnv("CRATEDB_HOME", home);
}

test("without CrateDB the stack says it uses PostgreSQL, and keeps that choice", async () => {
  const dataDir = ownDataDir();
  const first = await start({ dataDir });
  expect(first.notice).toMatch(/runs on PostgreSQL because CrateDB could not be downloaded/);
  await withAdmin(first, (admin) =>
    admin.createTopics({ topics: [{ topic: "kept" }], waitForLeaders: false }),
  );
  await first.stop();
  expect(runningServers()).toEqual([]);

  useBrokenCrateDb();
  await expect(start({ dataDir, database: "cratedb" })).rejects.toThrow(
    /was set up with postgres, not cratedb/,
  );
  const second = await start({ dataDir });
  expect(second).toEqual({ ...first, stop: second.stop });
  expect(await withAdmin(second, (admin) => admin.listTopics())).toEqual(["kept"]);
});

test("CrateDB that was asked for is never replaced", async () => {
  await expect(start({ dataDir: ownDataDir(), database: "cratedb" })).rejects.toThrow(
    /Cannot download CrateDB.*CRATEDB_HOME/,
  );
  expect(runningServers()).toEqual([]);
});

test("a CrateDB that fails to start is an error, and does not bind the folder", async () => {
  const dataDir = ownDataDir();
  useBrokenCrateDb();
  await expect(start({ dataDir })).rejects.toThrow(/CrateDB stopped while starting: ERROR no heap/);
  expect(runningServers()).toEqual([]);
  expect(existsSync(join(dataDir, "stack.json"))).toBe(false);
});

test("an abort half way leaves nothing running", async () => {
  const dataDir = ownDataDir();
  const stop = new AbortController();
  const starting = start({ dataDir, database: "postgres", signal: stop.signal });
  const serverPids = () =>
    runningServers()
      .filter((name) => name.endsWith(".server.json"))
      .map((name) => JSON.parse(readFileSync(join(cacheDir(), "running", name), "utf8")).pid);
  await expect.poll(serverPids, { timeout: 120_000, interval: 20 }).toHaveLength(2);
  const pids = serverPids();

  const reason = new Error("Ctrl-C");
  stop.abort(reason);

  await expect(starting).rejects.toBe(reason);
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
});
