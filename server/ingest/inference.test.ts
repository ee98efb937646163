import { expect, test } from "vitest";
import { JobSource } from "@/lib/schemas/job-source";
import { parseJsonLiterally } from "@/lib/values/json";
import { cratedb } from "@/server/database/cratedb-dialect";
import { chooseEventTime } from "./mapping/event-time";
import { inferColumns } from "./mapping/infer-columns";
import { detectSource } from "./shapes/detect-source";
import { shapesOf } from "./shapes/survey";

const detect = (...texts) =>
  detectSource(
    JobSource.parse({ topics: ["t"] }),
    texts.map((text, offset) => ({ offset, timestamp: offset, value: Buffer.from(text) })),
  );

test.each([
  ['{"@timestamp":1773100695000}', "time"],
  ['{"Event Time":1773100695}', "time"],
  ['{"created":1773100695}', "time"],
  ['{"time_ns":1773100695}', "integer"],
  ['{"read_time":1200000029}', "integer"],
  ['{"ts":202612011000}', "integer"],
  ['{"date_id":1773100695}', "integer"],
  ['{"Order ID":5}', "integer"],
])("%s makes a column of kind %s", (text, kind) => {
  const { additions } = inferColumns(
    shapesOf([parseJsonLiterally(text)], []),
    [],
    [],
    cratedb.limits,
  );
  expect(additions.map(({ type }) => type.kind)).toEqual([kind]);
});

test("the event time is the recent one, not the first", () => {
  const row = { joined: "1995-03-01T00:00:00Z", seen: new Date().toISOString() };
  const candidates = Object.keys(row).map((name) => ({
    name,
    field: name,
    type: { kind: "time", precision: 3 },
  }));
  expect(chooseEventTime(candidates, [row])).toBe("seen");
});

test("indented JSON is JSON, though its lines end in commas", () => {
  const text = JSON.stringify({ a: 1, b: "x", c: 2, d: 5 }, null, 2);
  expect(detect(text, text, "hello, world").format).toBe("json");
});

test("a header may leave a column unnamed", () => {
  expect(detect(",name,price", "0,a,1.5").csv.columns).toEqual(["column_1", "name", "price"]);
});

test.each([
  [["1,ann,3.5", "2,bob,4.5", "n/a,unknown,error"], /clearly a header/],
  [["id,low,high", "1,1,9", "2,1,9", "id,high,low", "3,9,1"], /two headers/],
])("%j is refused rather than misread", (lines, message) => {
  expect(() => detect(...lines)).toThrow(message);
});
