import type { RecordLine } from "@/lib/schemas/records";
import { type OffsetRange, readRange } from "@/server/kafka/read-range";
import type { Reader } from "@/server/kafka/reader";
import type { KafkaRecord } from "@/server/kafka/types";
import { textLengthOf, toRecordLine } from "./record-line";

/** One step of a scan. It holds lines, not records, which would keep whole fetches in memory. */
export interface Page {
  /** The matches, in the scan's direction. */
  lines: RecordLine[];
  /** How many records did not match. */
  skipped: number;
  /** The time of the record that the scan has got to. */
  reachedTime: number;
  isLast: boolean;
}

export interface Scan {
  reader: Reader;
  matches(record: KafkaRecord): boolean;
  /** About how many records the caller expects to need from one partition. */
  expectedRecords: number;
  /** The most that one page holds. */
  pageLimits: { maxRecords: number; maxBytes: number };
}

/** Going back reads each window's first batch twice, so windows grow to make that negligible. */
const LARGEST_WINDOW_RECORDS = 50_000;

export async function* scanForwards(range: OffsetRange, scan: Scan): AsyncGenerator<Page> {
  const maxRecords = Math.min(scan.pageLimits.maxRecords, scan.expectedRecords);
  for await (const records of readRange(scan.reader, range, { ...scan.pageLimits, maxRecords })) {
    const lines = records.filter(scan.matches).map((one) => toRecordLine(range.partition, one));
    const { timestamp, offset } = records.at(-1) as KafkaRecord;
    const skipped = records.length - lines.length;
    // Emptied because this list would otherwise live for as long as the scan is suspended.
    records.length = 0;
    yield { lines, skipped, reachedTime: timestamp, isLast: offset + 1 >= range.to };
  }
}

/**
 * Kafka reads only forwards, so this reads ever earlier windows of offsets. A window can hold far
 * fewer records than offsets, after compaction or aborts, so its width follows what it finds.
 */
export async function* scanBackwards(range: OffsetRange, scan: Scan): AsyncGenerator<Page> {
  let width = Math.min(scan.pageLimits.maxRecords, scan.expectedRecords);
  for (let to = range.to; to > range.from; ) {
    const from = Math.max(range.from, to - width);
    const { page, coveredFrom } = await readWindow({ ...range, from, to }, scan);
    if (coveredFrom > from) width = to - coveredFrom;
    else if (hasRoomToGrow(page, scan)) width *= 2;
    to = coveredFrom;
    if (page.lines.length + page.skipped > 0) yield { ...page, isLast: to <= range.from };
  }
}

function hasRoomToGrow({ lines, skipped }: Omit<Page, "isLast">, { pageLimits }: Scan): boolean {
  const length = lines.reduce((sum, line) => sum + textLengthOf(line), 0);
  return (
    lines.length * 2 <= pageLimits.maxRecords &&
    length * 2 <= pageLimits.maxBytes &&
    skipped * 2 <= LARGEST_WINDOW_RECORDS
  );
}

/** Keeps the newest matches that fit in a page; `coveredFrom` is where those begin. */
async function readWindow(window: OffsetRange, scan: Scan) {
  const { maxRecords, maxBytes } = scan.pageLimits;
  const kept: { line: RecordLine; skippedBefore: number }[] = [];
  let keptLength = 0;
  let skipped = 0;
  let firstTime: number | undefined;
  let hasOverflowed = false;

  for await (const records of readRange(scan.reader, window, scan.pageLimits)) {
    firstTime ??= records[0]?.timestamp;
    for (const record of records) {
      if (!scan.matches(record)) {
        skipped++;
        continue;
      }
      const line = toRecordLine(window.partition, record);
      kept.push({ line, skippedBefore: skipped });
      keptLength += textLengthOf(line);
      while (kept.length > maxRecords || (keptLength > maxBytes && kept.length > 1)) {
        keptLength -= textLengthOf(kept.shift()?.line as RecordLine);
        hasOverflowed = true;
      }
    }
  }

  const cutAt = hasOverflowed ? kept[0] : undefined;
  return {
    coveredFrom: cutAt ? Number(cutAt.line.offset) : window.from,
    page: {
      lines: kept.map(({ line }) => line).reverse(),
      skipped: skipped - (cutAt?.skippedBefore ?? 0),
      reachedTime: cutAt?.line.timestamp ?? firstTime ?? 0,
    },
  };
}
