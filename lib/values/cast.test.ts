import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileCast } from "./cast";
import { parseJson, parseJsonLiterally, stringifyJson } from "./json";
import { Misfit, NEEDS_LITERALS } from "./misfit";
import { formatInstant, parseIsoTime } from "./time";

const seeded = { seed: 7, numRuns: 500 };
const bigint = { kind: "integer", bits: 64 };
const double = { kind: "float", bits: 64 };
const money = { kind: "decimal", size: { precision: 20, scale: 2 } };
const time = { kind: "time", precision: 3 };

function cast(type, json, parse = parseJson) {
  try {
    return compileCast(type)(parse(json));
  } catch (thrown) {
    if (thrown instanceof Misfit) return { problem: thrown.problem, path: thrown.path };
    throw thrown;
  }
}

test.each([
  [bigint, "9007199254740993", 9007199254740993n],
  [bigint, "-9223372036854775808", -(2n ** 63n)],
  [bigint, "48.0", 48],
  [bigint, "1e3", 1000],
  [bigint, '"12"', 12],
  [double, '"22.75"', 22.75],
  [double, "0.1234567890123456789", 0.12345678901234568],
  [double, "1e300", 1e300],
  [{ kind: "float", bits: 32 }, "21.4", 21.4],
  [money, "12345678901234567.89", "12345678901234567.89"],
  [money, "-1.500", "-1.5"],
  [money, "1e-2", "0.01"],
  [{ kind: "boolean" }, '"false"', false],
  [{ kind: "text", maxCharacters: 2 }, '"😀😀"', "😀😀"],
  [time, '"2025-08-19T14:00:00.1239+02:00"', Date.UTC(2025, 7, 19, 12, 0, 0, 123)],
  [time, '"2025-08-19 12:00"', Date.UTC(2025, 7, 19, 12)],
  [time, "1755604800", 1755604800000],
  [time, "1755604800.25", 1755604800250],
  [{ ...time, precision: 6 }, "1755604800123456789", 1755604800123456n],
  [{ ...time, epochUnit: "milliseconds" }, "-31536000000", -31536000000],
  [{ kind: "date" }, '"2024-02-29"', "2024-02-29"],
  [{ kind: "point" }, "[9.7, 47.4]", "POINT (9.7 47.4)"],
])("%j takes %s", (type, json, expected) => {
  expect(cast(type, json)).toEqual(expected);
});

test.each([
  [bigint, "1.9", "is not a whole number"],
  [bigint, "1.0000000000000000001", "is not a whole number"],
  [bigint, "9223372036854775808", "does not fit in 64 bits"],
  [bigint, "1e999999999", "does not fit in 64 bits"],
  [bigint, '"00123"', "leading zeros"],
  [bigint, '""', "is not a number"],
  [bigint, "true", "is not a number"],
  [{ kind: "integer", bits: 16 }, "4294967297", "does not fit in 16 bits"],
  [double, "9007199254740993", "more digits than a double"],
  [double, "1e400", "outside the range"],
  [double, "1e-400", "outside the range"],
  [double, '"NaN"', "is not a number"],
  [{ kind: "float", bits: 32 }, "16777217", "32-bit float"],
  [money, "1.005", "more than 2 digits after"],
  [money, "1e18", "more than 18 digits before"],
  [{ kind: "boolean" }, "-1", "true or false"],
  [{ kind: "text", maxCharacters: 3 }, '"abcd"', "longer than 3"],
  [{ kind: "text", maxBytes: 3 }, '"éé"', "3 bytes"],
  [{ kind: "text" }, '"\\ud800"', "surrogate"],
  [{ kind: "json", refusesNul: true }, '{"a":["\\u0000"]}', "NUL"],
  [time, '"2025-02-29T00:00:00Z"', "not a time"],
  [time, '"19/08/2025"', "not a time"],
  [time, "0", "not a plausible time"],
  [{ ...time, epochUnit: "milliseconds" }, "1755604800", "in milliseconds"],
  [{ ...time, epochUnit: "milliseconds" }, "1755604800000000", "in milliseconds"],
  [{ kind: "date" }, '"2024-02-29T10:00:00Z"', "not a date"],
])("%j refuses %s", (type, json, problem) => {
  expect(cast(type, json).problem).toContain(problem);
});

test("a number goes into text as it was written", () => {
  expect(() => cast({ kind: "text" }, "1.10")).toThrow(
    expect.toSatisfy((thrown) => thrown === NEEDS_LITERALS),
  );
  expect(cast({ kind: "text" }, '{"v":1.10}', parseJsonLiterally)).toBe('{"v":1.10}');
});

test("a misfit inside an object says where it is", () => {
  const inner = { kind: "object", fields: new Map([["n", bigint]]) };
  const type = { kind: "object", fields: new Map([["list", { kind: "array", element: inner }]]) };
  expect(cast(type, '{"list":[{"n":1},{"n":1.5}]}').path).toEqual(["list", "n"]);
});

describe("properties", () => {
  test("any 64-bit integer arrives whole", () => {
    const integers = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
    fc.assert(
      fc.property(integers, (value) => BigInt(cast(bigint, String(value))) === value),
      seeded,
    );
  });

  test("any JSON comes back from its text", () => {
    fc.assert(
      fc.property(fc.json(), (text) => {
        expect(stringifyJson(parseJsonLiterally(text))).toBe(text);
        expect(JSON.parse(stringifyJson(parseJson(text)))).toEqual(JSON.parse(text));
      }),
      seeded,
    );
  });

  test("times agree with the calendar from year 1 to 9999", () => {
    const range = { min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true };
    fc.assert(
      fc.property(fc.date(range), fc.integer({ min: 101, max: 999 }), (date, micros) => {
        expect(parseIsoTime(date.toISOString(), 3)).toBe(date.getTime());
        const finer = date.toISOString().replace("Z", `${micros}Z`);
        expect(formatInstant(parseIsoTime(finer, 6))).toBe(finer);
      }),
      seeded,
    );
  });
});
