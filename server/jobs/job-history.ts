import { type LatencyHistogram, mergeInto, percentilesOf } from "@/lib/latency-histogram";
import type { JobMetrics, Percentiles } from "@/lib/schemas/jobs";
import type { JobReport } from "@/lib/schemas/workers";

const KEPT_SECONDS = 15 * 60;
export const POINT_SECONDS = 2;
/** Reports come once a second, so the last two seconds may be incomplete. */
const SETTLING_SECONDS = 2;
const RATE_SECONDS = 5;
const LATENCY_SECONDS = 60;

interface Second {
  rows: number;
  latency: LatencyHistogram;
  /** Set only in seconds when the job was observed; elsewhere the charts have a gap. */
  observed?: { lag: number | null; isRateKnown: boolean };
}

const nowInSeconds = () => Math.floor(Date.now() / 1000);

/** One job's last quarter of an hour, second by second, from all of its workers. */
export class JobHistory {
  lastWriteAt: number | null = null;
  private readonly seconds = new Map<number, Second>();
  private readonly startedAt = nowInSeconds();

  addWork({ work, lastWriteAt }: JobReport): void {
    for (const { second, rows, latency } of work) {
      const total = this.at(second);
      total.rows += rows;
      mergeInto(total.latency, latency);
    }
    if (lastWriteAt !== null) this.lastWriteAt = Math.max(this.lastWriteAt ?? 0, lastWriteAt);
  }

  observe(lag: number | null, isRateKnown: boolean): void {
    const now = nowInSeconds();
    this.at(now).observed = { lag, isRateKnown };
    for (const second of this.seconds.keys()) {
      if (second >= now - KEPT_SECONDS) break;
      this.seconds.delete(second);
    }
  }

  rowsPerSecond(): number {
    const end = nowInSeconds() - SETTLING_SECONDS + 1;
    return rowsIn(this.between(end - RATE_SECONDS, end)) / RATE_SECONDS;
  }

  latency(): Percentiles | null {
    const end = nowInSeconds() + 1;
    return latencyIn(this.between(end - LATENCY_SECONDS, end));
  }

  metrics(): JobMetrics {
    const metrics: JobMetrics = {
      times: [],
      rowsPerSecond: [],
      lag: [],
      p50: [],
      p95: [],
      p99: [],
    };
    const now = nowInSeconds();
    const first = Math.max(this.startedAt, now - KEPT_SECONDS);
    for (
      let start = first - (first % POINT_SECONDS);
      start + POINT_SECONDS <= now - SETTLING_SECONDS + 1;
      start += POINT_SECONDS
    ) {
      const seconds = this.between(start, start + POINT_SECONDS);
      const observed = seconds.findLast((second) => second.observed)?.observed;
      const rows = rowsIn(seconds);
      const latency = latencyIn(seconds);
      metrics.times.push((start + POINT_SECONDS) * 1000);
      metrics.rowsPerSecond.push(rows > 0 || observed?.isRateKnown ? rows / POINT_SECONDS : null);
      metrics.lag.push(observed?.lag ?? null);
      for (const name of ["p50", "p95", "p99"] as const)
        metrics[name].push(latency?.[name] ?? null);
    }
    return metrics;
  }

  private at(second: number): Second {
    const found = this.seconds.get(second) ?? { rows: 0, latency: {} };
    this.seconds.set(second, found);
    return found;
  }

  private between(start: number, end: number): Second[] {
    return Array.from(
      { length: end - start },
      (_, index) => this.seconds.get(start + index) ?? [],
    ).flat();
  }
}

const rowsIn = (seconds: Second[]) => seconds.reduce((sum, { rows }) => sum + rows, 0);

const latencyIn = (seconds: Second[]) =>
  percentilesOf(seconds.map(({ latency }) => latency).reduce(mergeInto, {}));
