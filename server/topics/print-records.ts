import { setImmediate as letOthersRun } from "node:timers/promises";
import { isWeirError } from "@/lib/errors";
import type { PrintLine, PrintQuery } from "@/lib/schemas/records";
import { describeOneTopic } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { listOffsetsOrErrors } from "@/server/kafka/offsets";
import type { OffsetRange } from "@/server/kafka/read-range";
import { Reader } from "@/server/kafka/reader";
import { ScanMerger, type Unreadable } from "./merge-scans";
import { containing } from "./record-line";
import { type Scan, scanBackwards, scanForwards } from "./scan-partition";

interface Extent {
  ranges: OffsetRange[];
  unreadable: Unreadable[];
}

/** Shared by all partitions, as the merge holds a page of each. */
const HELD = { records: 50_000, bytes: 16 * 1024 * 1024 };
const LARGEST_PAGE = { records: 5000, bytes: 1024 * 1024 };
const PROGRESS_EVERY_MS = 250;

/**
 * Prints the committed records that exist now, without joining a group. Each partition keeps its
 * offset order, and partitions are merged by timestamp. After an abort the lines simply end.
 */
export async function printRecords(
  cluster: Cluster,
  name: string,
  query: PrintQuery,
  signal?: AbortSignal,
): Promise<AsyncIterable<PrintLine[]>> {
  return printExtent(cluster, await findExtent(cluster, name), query, signal);
}

async function findExtent(cluster: Cluster, name: string): Promise<Extent> {
  const topic = await describeOneTopic(cluster, name);
  const partitions = topic.partitions.map(({ partition }) => ({ topic: name, partition }));
  const [starts, ends] = await Promise.all([
    listOffsetsOrErrors(cluster, partitions, "earliest"),
    listOffsetsOrErrors(cluster, partitions, "stable"),
  ]);
  const extent: Extent = { ranges: [], unreadable: [] };
  for (const { partition } of partitions) {
    const [from = 0, to = 0] = [starts[partition], ends[partition]];
    if (isWeirError(from)) extent.unreadable.push({ partition, reason: from.message });
    else if (isWeirError(to)) extent.unreadable.push({ partition, reason: to.message });
    else if (from < to) extent.ranges.push({ topic: name, topicId: topic.id, partition, from, to });
  }
  return extent;
}

async function* printExtent(
  cluster: Cluster,
  extent: Extent,
  query: PrintQuery,
  signal?: AbortSignal,
): AsyncGenerator<PrintLine[]> {
  if (signal?.aborted) return;
  const reader = new Reader(cluster);
  const closeReader = () => reader.close();
  signal?.addEventListener("abort", closeReader);
  try {
    const merger = await startMerging(reader, extent.ranges, query);
    let matched = 0;
    let progressAt = performance.now() + PROGRESS_EVERY_MS;
    while (!signal?.aborted) {
      const lines: PrintLine[] = merger.take(query.limit - matched);
      matched += lines.length;
      const counts = { scanned: matched + merger.skipped, matched };
      if (merger.isExhausted || matched === query.limit) {
        const unreadable = [...extent.unreadable, ...merger.unreadable];
        unreadable.sort((a, b) => a.partition - b.partition);
        const stoppedBy = merger.isExhausted ? "end" : "limit";
        yield [...lines, { type: "done", ...counts, stoppedBy, unreadable }];
        return;
      }
      if (performance.now() >= progressAt) {
        progressAt = performance.now() + PROGRESS_EVERY_MS;
        lines.push({ type: "progress", ...counts });
      }
      if (lines.length > 0) yield lines;
      // Buffered records need no waiting, so a long search would otherwise hog the process.
      await letOthersRun();
      await merger.readOn();
    }
  } finally {
    signal?.removeEventListener("abort", closeReader);
    reader.close();
  }
}

async function startMerging(reader: Reader, ranges: OffsetRange[], query: PrintQuery) {
  const shareOf = (total: number) => Math.ceil(total / ranges.length);
  const scan: Scan = {
    reader,
    matches: query.contains ? containing(query.contains) : () => true,
    expectedRecords: query.contains ? Number.POSITIVE_INFINITY : shareOf(query.limit) + 8,
    pageLimits: {
      maxRecords: Math.min(shareOf(HELD.records), LARGEST_PAGE.records),
      maxBytes: Math.min(shareOf(HELD.bytes), LARGEST_PAGE.bytes),
    },
  };
  const isBackwards = query.from === "newest";
  const scanRange = isBackwards ? scanBackwards : scanForwards;
  const merger = new ScanMerger(isBackwards ? -1 : 1);
  await merger.start(
    ranges.map((range) => ({ partition: range.partition, pages: scanRange(range, scan) })),
  );
  return merger;
}
