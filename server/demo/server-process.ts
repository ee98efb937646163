import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, WeirError } from "@/lib/errors";
import { endProcess, identify, signalProcess } from "./processes";
import { causeInOutput } from "./run-command";
import { save } from "./saved";
import type { ServerFolder } from "./server-folder";
import type { Stoppable } from "./types";
import type { SystemUser } from "./unprivileged";

const READY_WITHIN_MS = 120_000;

type Launch = {
  command: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  user?: SystemUser;
  signal?: AbortSignal;
  /** Asked, once the server listens, until it says that the server also answers. */
  answers?: () => Promise<boolean>;
};

/** The user's own PG* and Java variables are meant for other servers, so none is passed on. */
export function serverEnvironment(extra?: Record<string, string>): NodeJS.ProcessEnv {
  // English messages, since logs are matched; UTF-8, since paths may need it.
  const locale = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  return { NODE_ENV: "production", PATH: process.env.PATH, LC_ALL: locale, ...extra };
}

/** Starts a server and waits until it is ready. When that fails, nothing is left running. */
export async function launchServer(folder: ServerFolder, launch: Launch): Promise<Stoppable> {
  launch.signal?.throwIfAborted();
  const logFile = join(folder.dir, "server.log");
  const child = spawnWithLog(launch, logFile);
  if (child.pid === undefined) {
    const [cause] = await once(child, "error");
    throw new WeirError(
      "unavailable",
      `Cannot run ${folder.kind.name} (${messageOf(cause)}). Check that ${launch.command} is executable.`,
      { cause },
    );
  }

  const server = supervise(child, child.pid, folder);
  try {
    await waitUntilReady(child, folder, launch, logFile);
    return server;
  } catch (error) {
    await server.kill();
    throw error;
  }
}

function spawnWithLog({ command, args, cwd, env, user }: Launch, logFile: string): ChildProcess {
  if (existsSync(logFile)) renameSync(logFile, `${logFile}.previous`);
  const log = openSync(logFile, "a", 0o600);
  try {
    return spawn(command, args, {
      cwd,
      env: serverEnvironment(env),
      ...user,
      stdio: ["ignore", log, log],
      // Its own process group: Ctrl-C reaches only Weir, which drains its jobs first.
      detached: true,
    });
  } finally {
    closeSync(log);
  }
}

function supervise(child: ChildProcess, pid: number, folder: ServerFolder): Stoppable {
  const { stopSignal, killSignal } = folder.kind;
  const identity = identify(pid);
  if (identity) save(folder.processFile, identity);

  const stopWithWeir = () => identity && signalProcess(identity, stopSignal);
  process.once("exit", stopWithWeir);
  const exited = once(child, "exit").then(() => {
    process.off("exit", stopWithWeir);
    rmSync(folder.processFile, { force: true });
  });

  async function end(signal: NodeJS.Signals): Promise<void> {
    if (identity) await endProcess(identity, signal);
    await exited;
  }
  return { stop: () => end(stopSignal), kill: () => end(killSignal) };
}

async function waitUntilReady(
  child: ChildProcess,
  { kind }: ServerFolder,
  { signal, answers = async () => true }: Launch,
  logFile: string,
): Promise<void> {
  const deadline = Date.now() + READY_WITHIN_MS;
  while (Date.now() < deadline) {
    signal?.throwIfAborted();
    const hasExited = child.exitCode !== null || child.signalCode !== null;
    const log = readFileSync(logFile, "utf8");
    if (hasExited) {
      throw new WeirError(
        log.includes("Address already in use") ? "conflict" : "unavailable",
        `${kind.name} stopped while starting: ${causeInOutput(log)}. Its log is ${logFile}.`,
      );
    }
    // The log, not the port: whoever answers on the port may be a stranger that took it first.
    if (kind.readyLine.test(log) && (await answers())) return;
    await sleep(50);
  }
  throw new WeirError(
    "unavailable",
    `${kind.name} was not ready after ${READY_WITHIN_MS / 1000} s. Its log is ${logFile}.`,
  );
}
