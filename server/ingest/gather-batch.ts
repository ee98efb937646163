import { kindOf, messageOf } from "@/lib/errors";
import { OversizedBatch } from "@/server/kafka/reading/batch-queue";
import { MAX_INFLATED_BYTES } from "@/server/kafka/records/compression";
import type { KafkaRecord } from "@/server/kafka/types";
import { withWayOn } from "@/server/runtime/positions";
import type { TaskContext } from "@/server/runtime/program";
import { sleep } from "@/server/waiting";
import type { MappedBatch } from "./mapping/batch-mapper";

const FILL_CHECK_MS = 10;

export interface Batch {
  records: KafkaRecord[];
  nextOffset: number;
  /** Set when the one record stands for a whole Kafka batch that could not be opened. */
  oversized?: MappedBatch["bad"][number];
}

/**
 * Waits for records, then takes more until the batch is full or `dueAt` has passed. Null at the
 * end of a bounded run. It fails only before it has taken anything.
 */
export async function gatherBatch(
  { inputs: [{ feed, stopAt }], maxStepBytes, signal }: TaskContext,
  maxRecords: number,
  dueAt: number,
): Promise<Batch | null> {
  const isAtEnd = () => stopAt !== undefined && feed.position >= stopAt;
  if (isAtEnd()) return null;
  try {
    await feed.ready(signal);
  } catch (error) {
    if (!(error instanceof OversizedBatch))
      throw kindOf(error) === "conflict" ? withWayOn(messageOf(error)) : error;
    feed.skipTo(error.batch.nextOffset);
    return setAside(error);
  }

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

function setAside({ batch: { baseOffset, nextOffset }, compressed }: OversizedBatch): Batch {
  const record = { offset: baseOffset, timestamp: -1, key: null, value: compressed, headers: [] };
  const reason = `Offsets ${baseOffset} to ${nextOffset - 1} are one batch that decompresses to more than ${MAX_INFLATED_BYTES / 2 ** 20} MB. This is its compressed body.`;
  return {
    records: [record],
    nextOffset,
    oversized: { record, reason, field: null, problem: "Batch too large" },
  };
}
