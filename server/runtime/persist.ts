import { kindOf, messageOf } from "@/lib/errors";
import { isMembershipLost } from "@/server/kafka/errors";
import { sleep } from "@/server/waiting";
import type { JobMeter } from "./job-meter";

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;
/** A failure that nothing recognised may pass, but must not be retried for ever. */
const UNKNOWN_FAILURE_PATIENCE_MS = 20_000;
/** A database that is starting refuses logins and denies that tables exist, for a moment. */
const STARTING_SERVER_PATIENCE_MS = 2000;
const AFTER_OUTAGE_PATIENCE_MS = 15_000;

/** Thrown to leave work undone because the task is stopping. Its next owner repeats it. */
export class Interrupted extends Error {}

/** Repeats `attempt` until it works, the signal aborts, or its failure means a halt. */
export async function persist<T>(
  attempt: () => Promise<T>,
  meter: JobMeter,
  signal: AbortSignal,
): Promise<T> {
  const activity = {};
  let failingSince: number | undefined;
  let followsOutage = false;
  try {
    for (let delayMs = FIRST_DELAY_MS; ; delayMs = Math.min(delayMs * 2, LONGEST_DELAY_MS)) {
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof Interrupted || signal.aborted || isMembershipLost(error)) {
          throw new Interrupted();
        }
        if (kindOf(error) === "unavailable") {
          followsOutage = true;
          failingSince = undefined;
        } else {
          failingSince ??= performance.now();
          if (performance.now() - failingSince >= patienceMs(error, followsOutage)) throw error;
        }
        meter.setProblem(activity, messageOf(error), error);
      }
      await sleep(delayMs, signal);
      if (signal.aborted) throw new Interrupted();
    }
  } finally {
    meter.clearProblem(activity);
  }
}

function patienceMs(error: unknown, followsOutage: boolean): number {
  const kind = kindOf(error);
  if (kind === "internal") return UNKNOWN_FAILURE_PATIENCE_MS;
  if (kind !== "refused" && kind !== "not-found") return 0;
  return followsOutage ? AFTER_OUTAGE_PATIENCE_MS : STARTING_SERVER_PATIENCE_MS;
}
