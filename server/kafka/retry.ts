import { setTimeout as sleep } from "node:timers/promises";
import { isTransient } from "./errors";

const PATIENCE_MS = 6000;
const LONGEST_PAUSE_MS = 250;

/** Paces the attempts at one thing. Pauses start tiny, as a transaction settles in a few ms. */
export class Backoff {
  private giveUpAt: number | undefined;
  private pauseMs = 2;

  /** Waits before the next attempt, or returns false when the trouble has lasted too long. */
  async pause(): Promise<boolean> {
    this.giveUpAt ??= performance.now() + PATIENCE_MS;
    if (performance.now() > this.giveUpAt) return false;
    await sleep(this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 1.5, LONGEST_PAUSE_MS);
    return true;
  }
}

export async function retry<T>(
  attempt: () => Promise<T>,
  shouldRetry: (error: unknown) => boolean = isTransient,
): Promise<T> {
  const backoff = new Backoff();
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!shouldRetry(error) || !(await backoff.pause())) throw error;
    }
  }
}
