import { kindOf, messageOf } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { KafkaRecord } from "@/server/kafka/types";
import { withWayOn } from "@/server/runtime/positions";
import type { TaskContext } from "@/server/runtime/program";
import { sleep } from "@/server/waiting";

const FILL_CHECK_MS = 10;

export interface Batch {
  records: KafkaRecord[];
  nextOffset: number;
}

/**
 * Waits for records, then takes more until the batch is full or `dueAt` has passed. Null at the
 * end of a bounded run. It fails only before it has taken anything.
 */
export async function gatherBatch(
  { inputs: [{ feed, stopAt }], maxStepBytes, signal }: TaskContext,
  { maxRecords }: JobSpec["batch"],
  dueAt: number,
): Promise<Batch | null> {
  const isAtEnd = () => stopAt !== undefined && feed.position >= stopAt;
  if (isAtEnd()) return null;
  await feed.ready(signal).catch((error: unknown) => {
    throw kindOf(error) === "conflict" ? withWayOn(messageOf(error)) : error;
  });

  let records: KafkaRecord[] = [];
  let bytes = 0;
  for (;;) {
    const slice = feed.take({
      maxRecords: maxRecords - records.length,
      maxBytes: maxStepBytes - bytes,
      stopAt,
    });
    records = records.concat(slice.records);
    bytes += slice.bytes;

    const isFull = records.length >= maxRecords || bytes >= maxStepBytes;
    const waitMs = dueAt - performance.now();
    if (isFull || waitMs <= 0 || isAtEnd() || signal.aborted)
      return { records, nextOffset: slice.nextOffset };
    if (slice.records.length === 0) await sleep(Math.min(waitMs, FILL_CHECK_MS), signal);
  }
}
