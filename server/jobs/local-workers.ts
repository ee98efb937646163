import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { KafkaSettings } from "@/server/kafka/types";
import type { Logger, LogLevel } from "@/server/logger";
import { workerIdOf } from "@/server/runtime/local-members";
import { DRAIN_MS } from "@/server/runtime/run-assignment";
import { endsWithin, sleep, whenAborted } from "@/server/waiting";
import type { WorkerBoard } from "./worker-board";

/** Sent to a worker as its first message, which keeps secrets out of its command line. */
export interface WorkerConfig {
  consoleUrl: string;
  token: string;
  kafka: KafkaSettings;
  databaseUrl: string | undefined;
  logLevel: LogLevel;
  logFile: string | undefined;
}

export interface Supervision {
  /** The worker's entry file. */
  program: string;
  config: WorkerConfig;
  board: WorkerBoard;
  log: Logger;
}

const RESTART_DELAY_MS = { first: 100, longest: 5000 };
/** A worker that lived this long was not crashing as it started. */
const HEALTHY_AFTER_MS = 5000;
const SILENCE_CHECK_MS = 15_000;

/** Keeps one worker process running until the signal aborts, then lets it drain. */
export async function superviseWorker(
  supervision: Supervision,
  signal: AbortSignal,
): Promise<void> {
  let child: ChildProcess | undefined;
  void whenAborted(signal).then(() => child && stop(child));

  for (let delayMs = RESTART_DELAY_MS.first; !signal.aborted; ) {
    const startedAt = performance.now();
    child = fork(supervision.program, {
      execArgv: [],
      stdio: ["ignore", "inherit", "inherit", "ipc"],
    });
    const ending = await watch(child, supervision);
    child = undefined;
    if (signal.aborted) return;

    supervision.log.warn({ ending }, "a worker ended; starting another");
    const wasHealthy = ending === "SIGKILL" || performance.now() - startedAt > HEALTHY_AFTER_MS;
    delayMs = wasHealthy ? RESTART_DELAY_MS.first : Math.min(delayMs * 2, RESTART_DELAY_MS.longest);
    await sleep(delayMs, signal);
  }
}

/** Resolves with the exit code or signal. A worker that stays silent is killed. */
async function watch(child: ChildProcess, { config, board, log }: Supervision): Promise<unknown> {
  const worker = workerIdOf(child.pid ?? 0);
  log.info({ worker, workerPid: child.pid }, "worker started");
  board.expectWorker(worker);
  child.send(config, () => {});

  let silentChecks = 0;
  const watchdog = setInterval(() => {
    silentChecks = board.liveWorkers().includes(worker) ? 0 : silentChecks + 1;
    if (silentChecks >= 3) child.kill("SIGKILL");
  }, SILENCE_CHECK_MS);
  try {
    const [code, signal] = await once(child, "exit");
    return signal ?? code;
  } catch (error) {
    return String(error);
  } finally {
    clearInterval(watchdog);
    board.forgetWorker(worker);
  }
}

async function stop(child: ChildProcess): Promise<void> {
  child.kill("SIGTERM");
  if (!(await endsWithin(once(child, "exit"), DRAIN_MS + 5000))) child.kill("SIGKILL");
}
