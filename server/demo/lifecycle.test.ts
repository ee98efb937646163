import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { ownDataDir, ownKafka, ownPostgres } from "@/test/support/own-servers";
import { cacheFolder, shortHash } from "./cache";
import { startPostgres } from "./postgres";
import { endProcess, identify, isRunning } from "./processes";
import { save } from "./saved";

async function occupy(port) {
  const stranger = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
  await once(stranger, "listening");
  onTestFinished(() => stranger.close());
}

function postgresProcessIn(dataDir) {
  const pidFile = readFileSync(join(dataDir, "postgres/files/data/postmaster.pid"), "utf8");
  return identify(Number.parseInt(pidFile, 10));
}

/** A process that starts PostgreSQL as Weir does, and fails when its input ends. */
async function startInAnotherProcess(dataDir) {
  const { outputFiles } = await build({
    stdin: {
      resolveDir: import.meta.dirname,
      contents: `import { startPostgres } from "./postgres";
        await startPostgres({ dataDir: process.argv[1], report() {} });
        console.log("ready");
        process.stdin.resume().on("end", () => process.exit(1));`,
    },
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    write: false,
  });
  const weir = spawn(
    process.execPath,
    ["--input-type=module", "-e", outputFiles[0].text, dataDir],
    {
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  onTestFinished(() => weir.kill("SIGKILL"));
  await once(weir.stdout, "data");
  const postgres = postgresProcessIn(dataDir);
  onTestFinished(() => endProcess(postgres, "SIGQUIT"));
  return { weir, postgres };
}

async function start(dataDir, report = () => {}) {
  const server = await startPostgres({ dataDir, report });
  onTestFinished(server.kill);
  return server;
}

test("a port that was taken since the last start is stepped over", async () => {
  const postgres = await ownPostgres();
  const before = new URL(postgres.url);
  await postgres.stop();
  await occupy(Number(before.port));

  await postgres.restart();

  expect(new URL(postgres.url).port).not.toBe(before.port);
  expect(new URL(postgres.url).password).toBe(before.password);
});

test("a port that is taken between choosing and binding it is stepped over", async () => {
  const offered = [];
  const kafka = await ownKafka(({ broker }) => {
    if (offered.push(broker) === 1) occupy(broker);
    return {};
  });

  expect(offered).toHaveLength(2);
  expect(kafka.brokers).toEqual([`127.0.0.1:${offered[1]}`]);
}, 180_000);

test("a server that dies at start is reported with its cause and its log", async () => {
  const postgres = await ownPostgres();
  await postgres.stop();
  appendFileSync(join(postgres.dataDir, "postgres/files/data/pg_hba.conf"), "nonsense\n");

  await expect(postgres.restart()).rejects.toMatchObject({
    kind: "unavailable",
    message: expect.stringMatching(
      /^PostgreSQL stopped while starting: .*could not load .*pg_hba.conf\. Its log is .*server\.log/,
    ),
  });
});

test("a folder is refused while its Weir runs, and taken over after a SIGKILL", async () => {
  const dataDir = ownDataDir();
  const { weir, postgres } = await startInAnotherProcess(dataDir);
  await expect(start(dataDir)).rejects.toThrow(`Another Weir (process ${weir.pid})`);

  weir.kill("SIGKILL");
  await once(weir, "exit");
  expect(isRunning(postgres)).toBe(true);

  const lines = [];
  await start(dataDir, (line) => lines.push(line));
  expect(isRunning(postgres)).toBe(false);
  expect(lines).toContain("Stopping the PostgreSQL that an earlier run left behind");
});

test("a server is out of Ctrl-C's reach, but stops when Weir exits without stopping it", async () => {
  const dataDir = ownDataDir();
  const { weir, postgres } = await startInAnotherProcess(dataDir);
  const group = execFileSync("ps", ["-o", "pgid=", "-p", `${postgres.pid}`], { encoding: "utf8" });
  expect(Number(group)).toBe(postgres.pid);

  weir.stdin.end();
  await expect.poll(() => isRunning(postgres), { timeout: 20_000 }).toBe(false);
  await start(dataDir);
});

test("a process that only reuses a leftover's pid is left alone", async () => {
  const postgres = await ownPostgres();
  const dir = realpathSync(join(postgres.dataDir, "postgres"));
  const processFile = join(await cacheFolder("running"), `${shortHash(dir)}.server.json`);
  const leftover = JSON.parse(readFileSync(processFile, "utf8"));
  await postgres.stop();

  const bystander = spawn("sleep", ["60"]);
  onTestFinished(() => bystander.kill());
  save(processFile, { pid: bystander.pid, started: `before ${leftover.started}` });
  await postgres.restart();

  expect(identify(bystander.pid)).not.toBeNull();
});
