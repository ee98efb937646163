import type { Difference } from "@/lib/schemas/audit";
import { parseDecimal, plainText } from "@/lib/values/decimal";
import { ExactNumber, parseJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import { formatInstant } from "@/lib/values/time";
import type { Value, ValueType } from "@/lib/values/types";
import type { Column } from "@/server/database/table";

const SHOWN_CHARACTERS = 500;
const MOST_DIFFERENCES = 50;
/** Past this many zeros, a number is spelled with its exponent. */
const LONGEST_PADDING = 100;

type Members = { [key: string]: Value };

const isObject = (value: Value): value is Members =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !(value instanceof ExactNumber);

const literalOf = (value: Value) => (value instanceof ExactNumber ? value.literal : String(value));

/** One JSON spelling for all forms of a value, so that equal values have equal text. */
export function spell(value: Value, type?: ValueType): string {
  if (value === null) return "null";
  if (type?.kind === "json" && typeof value === "string") return spell(parseJson(value));
  if (Array.isArray(value))
    return `[${value.map((element) => spell(element, elementTypeOf(type))).join(",")}]`;
  if (isObject(value)) {
    const members = keysOf(value, type).map(
      (key) => `${JSON.stringify(key)}:${spell(value[key] ?? null, fieldTypeOf(type, key))}`,
    );
    return `{${members.join(",")}}`;
  }
  if (type?.kind === "time" && (typeof value === "number" || typeof value === "bigint"))
    return `"${formatInstant(value)}"`;
  if (type?.kind === "float") {
    const double = Number(literalOf(value));
    return String(type.bits === 32 ? Number(Math.fround(double).toPrecision(9)) : double);
  }
  if (isUuid(type)) return JSON.stringify(spellUuid(literalOf(value)));
  const isText = typeof value === "string" && type?.kind !== "decimal";
  return isText || typeof value === "boolean" ? JSON.stringify(value) : spellNumber(value);
}

function spellNumber(value: Value): string {
  if (Number.isSafeInteger(value)) return String(value);
  const decimal = parseDecimal(literalOf(value));
  if (!decimal) return JSON.stringify(literalOf(value));
  const { negative, digits, exponent } = decimal;
  return Math.abs(exponent) > LONGEST_PADDING
    ? `${negative ? "-" : ""}${digits}e${exponent}`
    : plainText(decimal);
}

const isUuid = (type?: ValueType) => type?.kind === "other" && /^uuid$/i.test(type.name);

const spellUuid = (text: string) =>
  text
    .toLowerCase()
    .replace(/[{}-]/g, "")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

const elementTypeOf = (type?: ValueType) => (type?.kind === "array" ? type.element : undefined);
const fieldTypeOf = (type: ValueType | undefined, key: string) =>
  type?.kind === "object" ? type.fields.get(key) : undefined;

/** In a typed object, as in a row, a missing field is NULL. In JSON the two differ. */
const keysOf = (members: Members, type?: ValueType) =>
  Object.keys(members)
    .filter((key) => type?.kind !== "object" || members[key] !== null)
    .sort();

/** CHARACTER(n) is padded with spaces, which mean nothing. */
function unpadded(value: Value, { sqlType }: Column): Value {
  return typeof value === "string" && /^character\(/i.test(sqlType) ? value.trimEnd() : value;
}

export const spellCell = (value: Value, column: Column) =>
  spell(unpadded(value, column), column.type);

export const showCell = (value: Value, column: Column) =>
  abbreviate(spellCell(value, column), SHOWN_CHARACTERS);

/** A database spells such values in its own way, so only their presence can be compared. */
export function isOpaque(type: ValueType | undefined): boolean {
  if (type?.kind === "array") return isOpaque(type.element);
  return type?.kind === "point" || (type?.kind === "other" && !isUuid(type));
}

/** Adds each place, however deep, at which a stored value is not the expected one. */
export function compareCell(column: Column, expected: Value, stored: Value, found: Difference[]) {
  if (expected === stored) return;
  compare(column.name, column.type, unpadded(expected, column), unpadded(stored, column), found);
}

function compare(
  path: string,
  type: ValueType | undefined,
  expected: Value,
  stored: Value,
  found: Difference[],
): void {
  if (expected === stored || found.length >= MOST_DIFFERENCES) return;
  if (isOpaque(type) && expected !== null && stored !== null) return;

  if (type?.kind === "json" && typeof expected === "string" && typeof stored === "string") {
    compare(path, undefined, parseJson(expected), parseJson(stored), found);
  } else if (
    Array.isArray(expected) &&
    Array.isArray(stored) &&
    expected.length === stored.length
  ) {
    for (const [index, element] of expected.entries())
      compare(`${path}[${index}]`, elementTypeOf(type), element, stored[index] ?? null, found);
  } else if (isObject(expected) && isObject(stored) && haveOneShape(expected, stored, type)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(stored)])) {
      const [wanted, held] = [memberOf(expected, key), memberOf(stored, key)];
      compare(`${path}.${key}`, fieldTypeOf(type, key), wanted, held, found);
    }
  } else {
    const [wanted, held] = [spell(expected, type), spell(stored, type)];
    if (wanted !== held) found.push({ column: path, ...aroundFirstDifference(wanted, held) });
  }
}

const memberOf = (members: Members, key: string) =>
  Object.hasOwn(members, key) ? (members[key] ?? null) : null;

/** Whether comparing member by member would show every difference. */
function haveOneShape(a: Members, b: Members, type?: ValueType): boolean {
  const nullsAreIn = (from: Members, other: Members) =>
    Object.keys(from).every((key) => from[key] !== null || Object.hasOwn(other, key));
  return type?.kind === "object" || (nullsAreIn(a, b) && nullsAreIn(b, a));
}

function aroundFirstDifference(expected: string, stored: string) {
  let common = 0;
  while (expected[common] === stored[common]) common++;
  const start = common > SHOWN_CHARACTERS / 2 ? common - 40 : 0;
  const cut = (text: string) =>
    abbreviate(`${start > 0 ? "…" : ""}${text.slice(start).toWellFormed()}`, SHOWN_CHARACTERS);
  return { expected: cut(expected), stored: cut(stored) };
}
