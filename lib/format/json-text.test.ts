import fc from "fast-check";
import { expect, test } from "vitest";
import { indentJson } from "./json-text";

const indented = (json: string) =>
  indentJson(json)
    .map((token) => token.text)
    .join("");

test("numbers, escapes and repeated names stay as they were sent", () => {
  expect(indented('{"a":48.0,"a":9007199254740993,"\\u00e9":[1E+2, -0.10],"o":{ }}')).toBe(
    '{\n  "a": 48.0,\n  "a": 9007199254740993,\n  "\\u00e9": [\n    1E+2,\n    -0.10\n  ],\n  "o": {}\n}',
  );
});

test("any document is laid out as JSON.stringify would", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => {
      expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("deep nesting does not grow with its square", () => {
  expect(indented(`${"[".repeat(5000)}1${"]".repeat(5000)}`).length).toBeLessThan(1_000_000);
});
