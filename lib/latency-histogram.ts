import type { Percentiles } from "./schemas/jobs";

/** Counts by bucket. Histograms from several workers or seconds add up; percentiles would not. */
export type LatencyHistogram = Record<string, number>;

/** Each bucket is 4.4% wider than the last, so a percentile is off by 2.2% at most. */
const BUCKETS_PER_DOUBLING = 16;

export function recordLatency(histogram: LatencyHistogram, ms: number): void {
  const bucket = Math.round(Math.log2(Math.max(ms, 0.01)) * BUCKETS_PER_DOUBLING);
  histogram[bucket] = (histogram[bucket] ?? 0) + 1;
}

export function mergeInto(total: LatencyHistogram, part: LatencyHistogram): LatencyHistogram {
  for (const [bucket, count] of Object.entries(part)) total[bucket] = (total[bucket] ?? 0) + count;
  return total;
}

/** Null when nothing was recorded. */
export function percentilesOf(histogram: LatencyHistogram): Percentiles | null {
  const buckets = Object.entries(histogram)
    .map(([bucket, count]) => ({ ms: 2 ** (Number(bucket) / BUCKETS_PER_DOUBLING), count }))
    .sort((a, b) => a.ms - b.ms);
  const total = buckets.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return null;

  const at = (share: number) => {
    let seen = 0;
    const bucket = buckets.find(({ count }) => {
      seen += count;
      return seen >= share * total;
    });
    return Number(bucket?.ms.toPrecision(3));
  };
  return { p50: at(0.5), p95: at(0.95), p99: at(0.99) };
}
