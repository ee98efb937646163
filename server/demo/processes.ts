import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

/** Names one process for ever. A pid alone does not, because the system reuses them. */
export const ProcessIdentity = z.object({ pid: z.number().int().positive(), started: z.string() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

const STOP_WITHIN_MS = 30_000;

/** Null when no such process runs. One that has exited but is not yet reaped does not run. */
export function identify(pid: number): ProcessIdentity | null {
  const started = process.platform === "linux" ? startFromProc(pid) : startFromPs(pid);
  return started === null ? null : { pid, started };
}

export function isRunning({ pid, started }: ProcessIdentity): boolean {
  return identify(pid)?.started === started;
}

/** Signals the process, kills it if it outstays its time, and waits until it is gone. */
export async function endProcess(target: ProcessIdentity, signal: NodeJS.Signals): Promise<void> {
  signalProcess(target, signal);
  const killAt = Date.now() + STOP_WITHIN_MS;
  while (isRunning(target)) {
    if (Date.now() > killAt) signalProcess(target, "SIGKILL");
    await sleep(25);
  }
}

export function signalProcess(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (!isRunning(target)) return;
    process.kill(target.pid, signal);
  } catch (error) {
    const exitedMeanwhile = !isRunning(target);
    if (!exitedMeanwhile) throw error;
  }
}

function startFromProc(pid: number): string | null {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    return null;
  }
  // The fields after the command's name, which may itself hold spaces and brackets; see proc(5).
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, threads, ticksSinceBoot] = [fields[0], Number(fields[17]), fields[19]];
  // While other threads are still exiting, they hold the process's ports and file locks.
  if (state === "Z" && threads <= 1) return null;
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return `${boot}/${ticksSinceBoot}`;
}

function startFromPs(pid: number): string | null {
  const { stdout } = spawnSync("/bin/ps", ["-o", "state=", "-o", "lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C", TZ: "UTC" },
  });
  const [state, ...started] = stdout.trim().split(/\s+/);
  return !state || state.startsWith("Z") ? null : started.join(" ");
}
