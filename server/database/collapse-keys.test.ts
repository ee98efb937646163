import fc from "fast-check";
import { expect, test } from "vitest";
import { collapseKeys } from "./collapse-keys";

test("keeps exactly the last row of each key, in an order that depends only on the keys", () => {
  const part = fc.oneof(
    fc.constantFrom("", "a", "ab", "1", 1n, true),
    fc.integer({ min: 0, max: 5 }),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(part, part), { size: "large" }), (keys) => {
      const rows = keys.map((key, index) => [...key, index]);
      const last = new Map(
        rows.map((row) => [
          row
            .slice(0, 2)
            .map((value) => `${typeof value}:${value}`)
            .join(),
          row,
        ]),
      );
      const kept = collapseKeys(rows, [0, 1]);
      expect(new Set(kept)).toEqual(new Set(last.values()));
      expect(collapseKeys(kept.toReversed(), [0, 1])).toEqual(kept);
    }),
    { seed: 3, numRuns: 200 },
  );
});
