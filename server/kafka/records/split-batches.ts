import { crc32c } from "@node-rs/crc32";
import { ByteReader, readInt64 } from "@/server/kafka/protocol/bytes";
import { AT, ATTRIBUTE, MAGIC } from "./batch-layout";

export interface AbortedTransaction {
  producerId: number;
  firstOffset: number;
}

/** A whole batch within fetched bytes. */
export interface Batch {
  readonly start: number;
  readonly end: number;
  readonly baseOffset: number;
  /** From the header, so it is right even when compaction has removed the last records. */
  readonly nextOffset: number;
  readonly attributes: number;
  /** False for markers, aborted batches and empty ones, which only move the position. */
  readonly hasRecords: boolean;
}

export interface SplitBatches {
  batches: Batch[];
  /** The size of the last batch seen, even if the fetch cut it short. */
  lastBatchBytes: number;
  /** What is wrong with the batch after these, if anything. */
  damage?: string;
}

const ABORT_MARKER = 0;

/** Finds the whole batches in one partition's fetched bytes, and which of them were committed. */
export function splitBatches(data: Buffer, aborted: AbortedTransaction[]): SplitBatches {
  const transactions = new AbortTracker(aborted);
  const batches: Batch[] = [];
  let lastBatchBytes = 0;
  for (let start = 0; start + AT.leaderEpoch <= data.length; start += lastBatchBytes) {
    lastBatchBytes = AT.leaderEpoch + data.readUInt32BE(start + AT.length);
    const end = start + lastBatchBytes;
    if (end > data.length) break;
    const damage = findDamage(data, start, end);
    if (damage) return { batches, lastBatchBytes, damage };

    const baseOffset = readInt64(data, start + AT.baseOffset);
    const nextOffset = baseOffset + data.readInt32BE(start + AT.lastOffsetDelta) + 1;
    const attributes = data.readInt16BE(start + AT.attributes);
    let hasRecords = data.readInt32BE(start + AT.recordCount) > 0;
    if (attributes & (ATTRIBUTE.transactional | ATTRIBUTE.control)) {
      const producerId = readInt64(data, start + AT.producerId);
      transactions.advanceTo(nextOffset);
      if (attributes & ATTRIBUTE.control) {
        if (hasRecords && markerType(data, start) === ABORT_MARKER) transactions.end(producerId);
        hasRecords = false;
      } else if (transactions.isAborting(producerId)) {
        hasRecords = false;
      }
    }
    batches.push({ start, end, baseOffset, nextOffset, attributes, hasRecords });
  }
  return { batches, lastBatchBytes };
}

function findDamage(data: Buffer, start: number, end: number): string | undefined {
  if (data[start + AT.magic] !== MAGIC) return "it is in a format from before Kafka 0.11";
  if (end - start < AT.records) return "its header is cut short";
  const checksum = crc32c(data.subarray(start + AT.attributes, end));
  return checksum === data.readUInt32BE(start + AT.checksum) ? undefined : "its checksum is wrong";
}

/** A marker's only record has a key of two int16s: version and type. */
function markerType(data: Buffer, start: number): number {
  const from = new ByteReader(data, start + AT.records);
  from.varint(); // length
  from.skip(1); // attributes
  from.varint(); // timestamp
  from.varint(); // offset
  from.varint(); // key length
  return data.readInt16BE(from.at + 2);
}

/** Which producers are inside a transaction that is known to end in an abort. */
class AbortTracker {
  private readonly latestFirst: AbortedTransaction[];
  private readonly aborting = new Set<number>();

  constructor(aborted: AbortedTransaction[]) {
    this.latestFirst = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  }

  advanceTo(offset: number): void {
    let next = this.latestFirst.at(-1);
    while (next && next.firstOffset < offset) {
      this.aborting.add(next.producerId);
      this.latestFirst.pop();
      next = this.latestFirst.at(-1);
    }
  }

  isAborting(producerId: number): boolean {
    return this.aborting.has(producerId);
  }

  end(producerId: number): void {
    this.aborting.delete(producerId);
  }
}
