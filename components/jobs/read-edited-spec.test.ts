import { expect, test } from "vitest";
import { JobSpec } from "@/lib/schemas/job-spec";
import { readEditedSpec } from "./read-edited-spec";

const original = JobSpec.parse({
  name: "sensors",
  source: { topics: ["sensors"] },
  destination: { type: "table", table: "readings", ignore: ["debug"] },
});

const read = (changes: object) =>
  readEditedSpec(JSON.stringify({ ...original, ...changes }), original);

test("keys that the form does not show are kept", () => {
  expect(read({ batch: { maxRecords: 5 } })).toMatchObject({
    spec: { batch: { maxRecords: 5 }, destination: { ignore: ["debug"] } },
  });
});

test.each([
  [{ name: "other" }, /cannot change/],
  [{ destination: { type: "table", table: "other" } }, /cannot change/],
  [{ batch: { maxRecords: 0 } }, /^batch\.maxRecords: /],
  [{ colour: "red" }, /colour/],
])("%j is refused", (changes, problem) => {
  expect(read(changes)).toEqual({ problem: expect.stringMatching(problem) });
});
