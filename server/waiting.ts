import { setTimeout as delay } from "node:timers/promises";

/** Ends early, without an error, when the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return delay(ms, undefined, { signal }).catch(() => {});
}

/**
 * A controller that also aborts with its parents. Unlike `AbortSignal.any`, it lets go of them once
 * aborted, so a long-lived parent collects nothing.
 */
export function abortWith(...parents: AbortSignal[]): AbortController {
  const controller = new AbortController();
  for (const parent of parents) {
    if (parent.aborted) controller.abort();
    parent.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  }
  return controller;
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) =>
    signal.addEventListener("abort", () => resolve(), { once: true }),
  );
}

/** Waits for `work`, but no longer than `ms`; true if it ended in time. */
export async function endsWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  const ended = work.then(
    () => true,
    () => true,
  );
  return Promise.race([ended, sleep(ms, timer.signal).then(() => false)]).finally(() =>
    timer.abort(),
  );
}
