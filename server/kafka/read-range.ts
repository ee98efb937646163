import type { WeirError } from "@/lib/errors";
import type { Cluster } from "./cluster";
import { asWeirError } from "./errors";
import { groupBy, partitionKey } from "./protocol/by-topic";
import { Reader } from "./reader";
import type { KafkaRecord, TopicPartition } from "./types";

/** From `from` up to but not including `to`, which must not lie past the stable end. */
export type OffsetRange = TopicPartition & { topicId: string; from: number; to: number };

export type RangePart =
  (TopicPartition & { records: KafkaRecord[] }) | (TopicPartition & { error: WeirError });

const PART_LIMITS = { maxRecords: 10_000, maxBytes: 1024 * 1024 };
/** Each holds a part until it is consumed, so this bounds the memory. */
const PARTITIONS_AT_ONCE = 16;

/**
 * Reads the ranges side by side, each in order. A range that fails yields its error and spares
 * the rest. An abort throws the signal's reason.
 */
export async function* readRanges(
  cluster: Cluster,
  ranges: OffsetRange[],
  signal?: AbortSignal,
): AsyncGenerator<RangePart> {
  signal?.throwIfAborted();
  const reader = new Reader(cluster);
  const closeReader = () => reader.close();
  signal?.addEventListener("abort", closeReader);

  const unstarted = [...groupBy(ranges, partitionKey).values()].reverse();
  const arrived: { source: AsyncGenerator<RangePart>; step: IteratorResult<RangePart> }[] = [];
  let onArrival = () => {};
  let running = 0;
  const pull = async (source: AsyncGenerator<RangePart>) => {
    arrived.push({ source, step: await source.next() });
    onArrival();
  };

  try {
    while (running > 0 || unstarted.length > 0) {
      for (; running < PARTITIONS_AT_ONCE && unstarted.length > 0; running++) {
        void pull(readInTurn(reader, unstarted.pop() ?? []));
      }
      if (arrived.length === 0) await new Promise<void>((resolve) => (onArrival = resolve));
      for (const { source, step } of arrived.splice(0)) {
        signal?.throwIfAborted();
        if (step.done) {
          running--;
        } else {
          yield step.value;
          void pull(source);
        }
      }
    }
  } finally {
    signal?.removeEventListener("abort", closeReader);
    reader.close();
  }
}

async function* readInTurn(reader: Reader, ranges: OffsetRange[]): AsyncGenerator<RangePart> {
  for (const range of ranges) {
    const { topic, partition } = range;
    try {
      for await (const records of readRange(reader, range)) yield { topic, partition, records };
    } catch (error) {
      yield { topic, partition, error: asWeirError(error) };
    }
  }
}

/** Reads one range through the caller's reader, in lists that are never empty. */
export async function* readRange(
  reader: Reader,
  range: OffsetRange,
  limits = PART_LIMITS,
): AsyncGenerator<KafkaRecord[]> {
  if (range.from >= range.to) return;
  const feed = reader.open({ ...range, offset: range.from, prefetchUntil: range.to });
  try {
    while (feed.position < range.to) {
      await feed.ready();
      const { records } = feed.take({ ...limits, stopAt: range.to });
      if (records.length > 0) yield records;
    }
  } finally {
    feed.close();
  }
}
