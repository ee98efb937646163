import { readdirSync, readFileSync } from "node:fs";

const CLOCK_TICKS_PER_SECOND = 100;

export const canMeasureCpu = process.platform === "linux";

/** Null for a process that has ended. */
function statOf(pid: number) {
  let line: string;
  try {
    line = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    return null;
  }
  const fields = line.replace(/.*\) /, "").split(" ").map(Number);
  const seconds = (from: number) => sum(fields.slice(from, from + 2)) / CLOCK_TICKS_PER_SECOND;
  return { parent: fields[1], own: seconds(11), ofEndedChildren: seconds(13) };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function childrenOf(parent: number): number[] {
  if (!canMeasureCpu) return [];
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.filter((pid) => statOf(pid)?.parent === parent);
}

export const cpuSeconds = (pid: number) => statOf(pid)?.own ?? Number.NaN;

/** Grows by all that a child used once it has exited. */
export const cpuSecondsOfEndedChildren = () => statOf(process.pid)?.ofEndedChildren ?? Number.NaN;

/** With every descendant, running or ended: PostgreSQL has a process for each connection. */
export function cpuSecondsOfTrees(pids: number[]): number {
  return sum(
    pids.map((pid) => {
      const stat = statOf(pid);
      return stat ? stat.own + stat.ofEndedChildren + cpuSecondsOfTrees(childrenOf(pid)) : 0;
    }),
  );
}
