import { expect, test } from "vitest";
import { JobSpec } from "@/lib/schemas/job-spec";
import { keepInferred } from "./keep-inferred";
import { changedKeys } from "./spec-diff";

const spec = (source = {}, destination = {}) =>
  JobSpec.parse({
    name: "a",
    source: { topics: ["t"], ...source },
    destination: { type: "table", table: "t", ...destination },
  });
const id = { name: "id", field: "id", type: "bigint" };
const at = { name: "at", field: "at", type: "time", epochUnit: "seconds" };
const current = spec(
  { format: "csv", csv: { delimiter: ";", columns: ["id", "at"] }, envelope: "none" },
  { columns: [id, at], eventTime: "at" },
);
const changesBy = (file) => changedKeys(current, keepInferred(file, current));

test("leaving out what was inferred, wholly or in part, is no difference", () => {
  expect(changesBy(spec())).toEqual([]);
  expect(
    changesBy(spec({ csv: { delimiter: ";" } }, { columns: [{ name: "at", field: "at" }] })),
  ).toEqual([]);
});

test("what the file states wins", () => {
  expect(changesBy(spec({}, { eventTime: null }))).toEqual(["destination.eventTime"]);
  expect(keepInferred(spec({ format: "json" }), current).source.csv).toBeUndefined();
  const columnsAfter = (destination) =>
    keepInferred(spec({}, destination), current).destination.columns;
  const renamed = { name: "number", field: "id" };
  expect(columnsAfter({ columns: [renamed] })).toEqual([at, renamed]);
  expect(columnsAfter({ ignore: ["id"] })).toEqual([at]);
});
