import { sleep } from "@/server/waiting";

/** Small enough that the rate looks steady on a chart. */
const BATCH_SECONDS = 0.25;

/** Paces all of one worker's tasks for a job, at that worker's share of the job's limit. */
export class RateLimit {
  private freeAt = 0;

  constructor(private readonly recordsPerSecond: number) {}

  largestBatch(share: number): number {
    return Math.ceil(this.recordsPerSecond * share * BATCH_SECONDS);
  }

  async admit(records: number, share: number, signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const turnAt = Math.max(now, this.freeAt);
    this.freeAt = turnAt + (1000 * records) / (this.recordsPerSecond * share);
    if (turnAt > now) await sleep(turnAt - now, signal);
  }
}
