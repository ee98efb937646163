import type { EpochUnit } from "@/lib/schemas/job-spec";
import { declaredKeyOf } from "./cast";
import type { Shape } from "./shape";
import type { TimeType, TypeLimits, ValueType } from "./types";

/** An object with more keys is a map whose keys are data, and would use up a table's columns. */
const MAX_OBJECT_FIELDS = 100;
/** A third of what CrateDB can index, as a character takes up to three bytes. */
const LONG_TEXT_CHARACTERS = 8000;

const TIME_WORDS = /(^|_)(ts|date|epoch|at|created|updated|modified)(_|$)|time(stamp)?(_|$)/;
const DURATION_WORDS =
  /(^|_)(cpu|gc|total|elapsed|duration|wait|idle|busy|read|write|response|processing|run|up)(_|time|$)/;
const IDENTIFIER_WORDS = /(^|_)(id|ids|seq|sequence|offset)$/;
const UNIT_WORDS: [EpochUnit, RegExp][] = [
  ["nanoseconds", /_(ns|nanos?|nanoseconds)$/],
  ["microseconds", /_(us|micros|microseconds)$/],
  ["milliseconds", /_(ms|millis|milliseconds)$/],
];
/** A count is taken for a time only from 2000 to a year ahead, which rules out 202612011000. */
const EARLIEST_COUNTED_SECOND = Date.UTC(2000, 0, 1) / 1000;
const YEAR_SECONDS = 366 * 86_400;

const wordsOf = (name: string) => snakeCase(name).replace(/[^\p{L}\p{N}]+/gu, "_");

export function snakeCase(name: string): string {
  return name.replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1_$2").toLowerCase();
}

/** A type that holds every value of the shape whole; null while only nulls were seen. */
export function inferType(shape: Shape, name: string, limits: TypeLimits): ValueType | null {
  const [kind, ...others] = shape.kinds.keys();
  if (kind === undefined) return null;
  if (others.length > 0) {
    const isNested = shape.kinds.has("array") || shape.kinds.has("object");
    return isNested ? { kind: "json" } : inferText(shape);
  }
  switch (kind) {
    case "boolean":
      return { kind };
    case "number":
      return inferNumber(shape, name, limits);
    case "string": {
      const { times, timePrecision } = shape.strings;
      const isTime = times === shape.kinds.get("string") && timePrecision <= limits.timePrecision;
      return isTime ? { kind: "time", precision: limits.timePrecision } : inferText(shape);
    }
    case "array":
      return inferArray(shape, name, limits);
    case "object":
      return inferObject(shape, limits);
  }
}

/**
 * The time that a field's values stand for, as text or as counts since 1970, and whether a time
 * column holds them whole.
 */
export function inferTime(
  shape: Shape,
  name: string,
  limits: TypeLimits,
): { type: TimeType; isWhole: boolean } | null {
  const epochUnit = countedTimeUnit(shape, wordsOf(name));
  const times = shape.strings.times + (epochUnit ? (shape.epochUnits.get(epochUnit) ?? 0) : 0);
  const values = [...shape.kinds.values()].reduce((sum, count) => sum + count, 0);
  if (times === 0 || times < values) return null;

  const precision = Math.max(shape.strings.timePrecision, shape.numbers.epochPrecision);
  return {
    type: { kind: "time", precision: limits.timePrecision, epochUnit },
    // Digits in a string stay text, whatever they stand for.
    isWhole:
      precision <= limits.timePrecision && (shape.kinds.get("string") ?? 0) === shape.strings.times,
  };
}

function countedTimeUnit(shape: Shape, words: string): EpochUnit | undefined {
  const unit = shape.commonEpochUnit;
  const namedUnit = UNIT_WORDS.find(([, suffix]) => suffix.test(words))?.[0] ?? unit;
  const isNamedAsTime =
    TIME_WORDS.test(words) && !DURATION_WORDS.test(words) && !IDENTIFIER_WORDS.test(words);
  const { earliest, latest } = shape.epochSeconds;
  const isPlausible =
    earliest >= EARLIEST_COUNTED_SECOND && latest <= Date.now() / 1000 + YEAR_SECONDS;
  return isNamedAsTime && isPlausible && namedUnit === unit ? unit : undefined;
}

export function inferText(shape: Shape): ValueType {
  return { kind: "text", long: shape.strings.longest > LONG_TEXT_CHARACTERS };
}

function inferNumber({ numbers }: Shape, name: string, limits: TypeLimits): ValueType {
  // Small whole numbers are often readings whose first fraction has yet to come.
  const looksCounted =
    numbers.declared === "integer" ||
    numbers.wholeDigits > 9 ||
    IDENTIFIER_WORDS.test(wordsOf(name));
  const isCounted = numbers.writtenAsIntegers && looksCounted;
  if (numbers.declared !== "decimal") {
    if (isCounted && numbers.fitBigint) return { kind: "integer", bits: 64 };
    if (!isCounted && numbers.fitDouble) return { kind: "float", bits: 64 };
  }

  const digits = numbers.wholeDigits + numbers.scale;
  if (digits > (limits.decimalDigits ?? 1000)) return { kind: "text" };
  if (limits.decimalDigits === null) return { kind: "decimal" };
  const isUnsigned64 = numbers.scale === 0 && digits <= 20 && !numbers.declared;
  const precision = isUnsigned64 ? 20 : limits.decimalDigits;
  return { kind: "decimal", size: { precision, scale: numbers.scale } };
}

function inferArray(shape: Shape, name: string, limits: TypeLimits): ValueType {
  const element = (shape.element && inferType(shape.element, name, limits)) ?? { kind: "text" };
  const isMixed = (shape.element?.kinds.size ?? 0) > 1;
  const isTooDeep = element.kind === "json" || (element.kind === "array" && !limits.typedObjects);
  return isMixed || isTooDeep ? { kind: "json" } : { kind: "array", element };
}

function inferObject(shape: Shape, limits: TypeLimits): ValueType {
  if (!limits.typedObjects || shape.fields.size > MAX_OBJECT_FIELDS || shape.hasClashingKeys) {
    return { kind: "json" };
  }
  const fields = new Map<string, ValueType>();
  for (const [key, child] of shape.fields) {
    const type = inferType(child, key, limits);
    if (type) fields.set(declaredKeyOf(key), type);
  }
  return { kind: "object", fields };
}

/** How many columns a type takes, its children included. */
export function columnCountOf(type: ValueType): number {
  if (type.kind === "array") return columnCountOf(type.element);
  if (type.kind !== "object") return 1;
  return [...type.fields.values()].reduce((sum, field) => sum + columnCountOf(field), 1);
}
