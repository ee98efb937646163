import Big from "big.js";
import fc from "fast-check";
import { declaredKeyOf } from "@/lib/values/cast";
import { ExactNumber } from "@/lib/values/json";

const digits = (maxLength) =>
  fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength, size: "max" });
const whole = (maxLength) => digits(maxLength).map((text) => text.replace(/^0+(?=\d)/, ""));
const spelled = (...parts) =>
  fc.tuple(fc.constantFrom("", "-"), ...parts).map((pieces) => pieces.join(""));
const around = (...bounds) =>
  fc
    .tuple(fc.constantFrom(...bounds), fc.bigInt(-2n, 2n))
    .map(([bound, step]) => `${bound + step}`);

const NUMBER_LITERALS = [
  fc.integer().map(String),
  spelled(whole(18)),
  spelled(whole(45)),
  spelled(around(2n ** 31n, 2n ** 53n, 2n ** 63n, 2n ** 64n)),
  spelled(whole(4), fc.constant("."), digits(3)),
  spelled(whole(18), fc.constant("."), digits(19)),
  spelled(whole(3), fc.constantFrom("e", "E+", "e-"), fc.oneof(fc.nat(25), fc.nat(400))),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.constantFrom("0", "-0", "-0.0", "1.0", "5e-324", "2e-324", "1.7976931348623159e308", "1e23"),
];

const isoTime = (fractionDigits) =>
  fc
    .tuple(
      fc.date({ min: new Date("0002-01-01"), max: new Date("9998-01-01"), noInvalidDate: true }),
      digits(fractionDigits),
      fc.constantFrom("Z", "+05:30", "-08:00", ""),
    )
    .map(([date, fraction, zone]) => `${date.toISOString().slice(0, 19)}.${fraction}${zone}`);

const AWKWARD = [
  ..."\"\\'`{}[](),.;:%$? \t\n\r\u0001\u007f\u2028\ufeff\uffffé😀aA0",
  "NULL",
  "\\u0000",
];
const awkwardText = fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 6 });

const TEXTS = [
  awkwardText,
  fc.string({ unit: "binary" }),
  fc.constantFrom("", "null", "true", "007", "1e3", " 1", "NaN", "{}", "[1]", "a\0b", "\ud83d"),
  fc.constantFrom("x", "é".repeat(20_000)),
  fc.oneof(...NUMBER_LITERALS),
  isoTime(3),
  isoTime(9),
];

const SCALARS = [
  fc.boolean(),
  ...NUMBER_LITERALS.map((literal) => literal.map((text) => new ExactNumber(text))),
  ...TEXTS,
];

export const anyKey = fc.oneof(
  fc.constantFrom("a", "A", "b", "id", "ts", "a.b", "a_b", "a b", "a[0]", "", "_id", "0", "select"),
  fc.constantFrom("__proto__", "constructor", "toString", "kafka_offset", "xmin", "k".repeat(300)),
  awkwardText,
  fc.string({ unit: "grapheme", maxLength: 4 }),
);

const objectOf = (entries) => entries.map((pairs) => Object.fromEntries(pairs));
const orNull = (values) => fc.option(values, { freq: 8 });

/** Any JSON value, with each number as it is to be written. */
export const anyJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    orNull(fc.oneof(...SCALARS)),
    fc.array(tie("value"), { maxLength: 3 }),
    objectOf(fc.array(fc.tuple(anyKey, tie("value")), { maxLength: 3 })),
  ),
})).value;

/** Generates generators, each of values that are alike, as a field's values mostly are. */
export const anyFamily = fc.letrec((tie) => ({
  family: fc.oneof(
    { maxDepth: 3 },
    { weight: 3, arbitrary: fc.constantFrom(...SCALARS, fc.oneof(...SCALARS), anyJson) },
    tie("family").map((element) => fc.array(orNull(element), { maxLength: 3 })),
    fc
      .array(fc.tuple(anyKey, tie("family")), { maxLength: 3 })
      .map((members) =>
        objectOf(fc.tuple(...members.map(([key, one]) => fc.tuple(fc.constant(key), orNull(one))))),
      ),
  ),
})).family;

/** Shares no code with the parser under test. */
export function readJson(text) {
  const marked = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    token[0] === '"' ? token : `{"#literal":"${token}"}`,
  );
  return JSON.parse(marked, (_, value) =>
    value?.["#literal"] ? new ExactNumber(value["#literal"]) : value,
  );
}

const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
const isNumber = (value) => value instanceof ExactNumber;
const literalOf = (value) => (isNumber(value) ? value.literal : String(value)).replace(/^\+/, "");
const isSameNumber = (sent, stored) => new Big(literalOf(sent)).eq(literalOf(stored));
const eachPair = (sent, stored, holds) =>
  Array.isArray(stored) &&
  sent.length === stored.length &&
  sent.every((element, index) => holds(element, stored[index]));

function isSameJson(sent, stored) {
  if (isNumber(sent)) return isNumber(stored) && isSameNumber(sent, stored);
  if (Array.isArray(sent)) return eachPair(sent, stored, isSameJson);
  if (!isObject(sent)) return sent === stored;
  const sorted = (object) => Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
  return isObject(stored) && isSameJson(sorted(sent), sorted(stored));
}

/** Whether a column of this type holds the value, give or take what docs/tables.md allows. */
export function holdsExactly(type, sent, stored) {
  if (sent === null || stored === null) return sent === stored;
  switch (type.kind) {
    case "boolean":
      return [stored, String(stored)].includes(sent);
    case "integer":
    case "decimal":
      return isSameNumber(sent, stored);
    case "float": {
      const isFraction = !new Big(literalOf(sent)).round().eq(literalOf(sent));
      const [nearest, held] = [sent, stored].map((number) => Number(literalOf(number)));
      // Java may print a double with more digits than it needs, so JavaScript prints it again.
      return isFraction ? nearest === held && held !== 0 : isSameNumber(sent, held);
    }
    case "time":
      return isSameTime(sent, stored, type.precision);
    case "text":
      return typeof sent === "string" ? sent === stored : isSameJson(sent, readJson(stored));
    case "json":
      return isSameJson(sent, stored);
    case "array":
      return eachPair(sent, stored, (one, other) => holdsExactly(type.element, one, other));
    case "object":
      return holdsMembers(type, sent, stored);
  }
  throw new Error(`Weir is not expected to create a column of kind ${type.kind}.`);
}

/** In a typed object, as in a row, a missing member and a null one are the same. */
function holdsMembers(type, sent, stored) {
  const present = (object) => Object.entries(object).filter(([, value]) => value !== null);
  return (
    isObject(sent) &&
    present(sent).length === present(stored).length &&
    present(sent).every(([key, value]) => {
      const name = type.fields.has(key) ? key : declaredKeyOf(key);
      return (
        Object.hasOwn(stored, name) && holdsExactly(type.fields.get(name), value, stored[name])
      );
    })
  );
}

const ISO_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(.*)$/;

function secondsOf(isoTime) {
  const [, second, fraction = "0", zone] = ISO_TIME.exec(isoTime);
  return new Big(Date.parse(second + (zone || "Z")) / 1000).plus(`0.${fraction}`);
}

function isSameTime(sent, stored, precision) {
  // Inside an object, CrateDB returns milliseconds.
  const held = isNumber(stored) ? new Big(stored.literal).div(1000) : secondsOf(stored);
  const meanings = ISO_TIME.test(sent)
    ? [secondsOf(sent)]
    : [0, 3, 6, 9].map((unit) => new Big(literalOf(sent)).times(`1e-${unit}`));
  return meanings.some((seconds) => seconds.gte(held) && seconds.minus(held).lt(`1e-${precision}`));
}
