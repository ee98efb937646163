import { expect, test } from "vitest";
import { mergeInto, percentilesOf, recordLatency } from "./latency-histogram";

test("merged histograms give the percentiles of all their samples, within 2.5%", () => {
  const parts = [{}, {}];
  for (let ms = 1; ms <= 1000; ms++) recordLatency(parts[ms > 900 ? 1 : 0], ms);
  const { p50, p95, p99 } = percentilesOf(parts.reduce(mergeInto, {}));
  for (const ratio of [p50 / 500, p95 / 950, p99 / 990])
    expect(Math.abs(ratio - 1)).toBeLessThan(0.025);
});

test("no samples is unknown, not zero", () => {
  expect(percentilesOf({})).toBeNull();
});
