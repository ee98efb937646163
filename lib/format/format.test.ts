import { expect, test } from "vitest";
import { formatCount, formatMeasure, formatMilliseconds, sumOfKnown, UNKNOWN } from "./numbers";
import { formatAge, formatTime } from "./times";

test("unknown is a dash and zero is zero", () => {
  for (const format of [formatCount, formatMeasure, formatMilliseconds]) {
    expect(format(null)).toBe(UNKNOWN);
    expect(format(0)).toMatch(/^0/);
  }
  expect(sumOfKnown([1, 2])).toBe(3);
  expect(sumOfKnown([1, null])).toBeNull();
});

test("a 64-bit offset keeps every digit", () => {
  expect(formatCount("9223372036854775807")).toBe("9,223,372,036,854,775,807");
});

test("a small rate is not rounded to nothing", () => {
  expect([0.2, 12.345, 185_000.4].map(formatMeasure)).toEqual(["0.2", "12.3", "185,000"]);
});

test("a latency changes unit at a second", () => {
  expect([4.26, 999.7, 12_500].map(formatMilliseconds)).toEqual(["4.26 ms", "1 s", "12.5 s"]);
});

test("a time is local, and one that no calendar holds is a dash", () => {
  const time = new Date(2025, 7, 19, 9, 5, 3, 7).getTime();
  expect(formatTime(time, "millisecond")).toBe("2025-08-19 09:05:03.007");
  expect([formatTime(-1), formatTime(9e18)]).toEqual([UNKNOWN, UNKNOWN]);
});

test("an age uses its largest unit, and a clock that runs behind gives no negative one", () => {
  expect([-5_000, 59_999, 60_000].map(formatAge)).toEqual(["just now", "59 s ago", "1 min ago"]);
});
