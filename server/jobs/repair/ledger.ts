import type { Counts } from "@/lib/schemas/jobs";
import type { JobContext } from "@/server/jobs/job-context";
import { RedriveStore, type Settled } from "@/server/store/redrive-store";
import { followDeadLetters } from "./index-dead-letters";

/** The workers' counts, with each settled dead letter moved to what it became. */
export function withRedrives(context: JobContext, name: string, counts: Counts): Counts {
  const redrives = new RedriveStore(context.sqliteStore, name);
  // Only the topic tells whether a record that was read again was also set aside again.
  if (redrives.wasRewoundOverDeadLetters()) followDeadLetters(context, name, counts.deadLetters);

  const settled = atMost(counts.deadLetters, redrives.settled());
  return {
    read: counts.read,
    written: counts.written + settled.written,
    replaced: counts.replaced + settled.replaced,
    deadLetters: counts.deadLetters - recordsIn(settled),
    skipped: counts.skipped + settled.skipped,
    rows: counts.rows + settled.rows,
  };
}

export const recordsIn = ({ written, replaced, skipped }: Settled) => written + replaced + skipped;

/** Nothing can leave the dead letters' count that the workers did not put there. */
export function atMost(records: number, settled: Settled): Settled {
  const written = Math.min(settled.written, Math.max(0, records));
  const skipped = Math.min(settled.skipped, Math.max(0, records - written));
  const replaced = Math.min(settled.replaced, Math.max(0, records - written - skipped));
  return { written, replaced, skipped, rows: written > 0 ? settled.rows : 0 };
}
