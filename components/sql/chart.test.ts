import { describe, expect, test } from "vitest";
import { guessChart } from "./guess-chart";
import { MOST_SERIES, resultToChart } from "./result-to-chart";

const resultOf = (kinds: Record<string, string>, rows: unknown[][]) => ({
  columns: Object.entries(kinds).map(([name, kind]) => ({ name, kind, type: kind })),
  rows,
});

const at = (second: number) => new Date(second * 1000).toISOString();
const READINGS = { device: "text", ts: "time", temperature: "number", humidity: "number" };
const manyDevices = Array.from({ length: 30 }, (_, n) => [`device-${n}`, at(n), n, n]);

describe("the guess", () => {
  test("draws one measure over time, with a line for each of a few devices", () => {
    const result = resultOf(READINGS, manyDevices.slice(0, 3));
    expect(guessChart(result)).toEqual({ x: 1, y: [2], series: 0 });
  });

  test("makes no series of a column with many values", () => {
    expect(guessChart(resultOf(READINGS, manyDevices))).toEqual({ x: 1, y: [2, 3], series: null });
  });

  test("passes over numbers that only identify, unless there is no other", () => {
    const kinds = { ts: "time", sensor_id: "number", kafka_offset: "number" };
    expect(guessChart(resultOf({ ...kinds, humid: "number" }, [])).y).toEqual([3]);
    expect(guessChart(resultOf(kinds, [])).y).toEqual([1, 2]);
  });

  test("without a time, takes a category and then a number", () => {
    const byDevice = resultOf({ count: "number", device: "text" }, [
      ["1", "a"],
      ["2", "b"],
    ]);
    expect(guessChart(byDevice)).toEqual({ x: 1, y: [0], series: null });
    const byHour = resultOf({ hour: "number", count: "number" }, [
      [1, "7"],
      [2, "9"],
    ]);
    expect(guessChart(byHour)).toEqual({ x: 0, y: [1], series: null });
  });
});

describe("the drawing", () => {
  const byDevice = { x: 1, y: [2], series: 0 };

  test("sorts rows by time, and tells a null from a time that a series lacks", () => {
    const rows = [
      ["b", at(3), 30],
      ["a", at(2), null],
      ["a", at(1), 10],
    ];
    const { data } = resultToChart(resultOf(READINGS, rows), byDevice);
    expect(data.x).toEqual({ kind: "time", values: [1000, 2000, 3000] });
    expect(data.series.map(({ label, values }) => [label, values])).toStrictEqual([
      ["a", [10, null, undefined]],
      ["b", [undefined, undefined, 30]],
    ]);
  });

  test("keeps categories in the query's order, and exact digits for the legend", () => {
    const result = resultOf({ device: "text", total: "number" }, [
      ["z", "9007199254740993"],
      [null, "1"],
    ]);
    const { data } = resultToChart(result, { x: 0, y: [1], series: null });
    expect(data.x).toEqual({ kind: "category", labels: ["z", "null"] });
    expect(data.series[0].texts).toEqual(["9007199254740993", "1"]);
  });

  test("counts every row that it does not draw", () => {
    const rows = [...manyDevices, ["device-0", at(0), 1], ["device-0", null, 1]];
    const { data, leftOut } = resultToChart(resultOf(READINGS, rows), byDevice);
    expect(data.series).toHaveLength(MOST_SERIES);
    expect(leftOut).toEqual({ repeated: 1, withoutX: 1, beyondMostSeries: 30 - MOST_SERIES });
  });
});
