import { compileCast } from "@/lib/values/cast";
import { type Instant, parseIsoTime } from "@/lib/values/time";
import { type Datum, isNumber, isStruct, misfit, type Struct, Timestamp, toJson } from "./datum";

/** Far above any record, and small enough that text which multiplies cannot exhaust memory. */
export const MAX_TEXT_CHARACTERS = 16 * 1024 * 1024;

export function checkTextLength(length: number, grownFrom: Datum): void {
  if (length <= MAX_TEXT_CHARACTERS) return;
  throw misfit(grownFrom, `would make text longer than ${MAX_TEXT_CHARACTERS} characters`);
}

export function joinTexts(parts: string[], separator = ""): string {
  const length = parts.reduce((sum, part) => sum + part.length + separator.length, 0);
  checkTextLength(length - separator.length, parts[0] ?? null);
  return parts.join(separator);
}

export function asText(value: Datum): string {
  if (typeof value === "string") return value;
  throw misfit(value, "is not text; use CAST(… AS STRING)");
}

export function asBoolean(value: Datum): boolean | null {
  if (typeof value === "boolean" || value === null) return value;
  throw misfit(value, "is not true or false");
}

export function asArray(value: Datum): Datum[] {
  if (Array.isArray(value)) return value;
  throw misfit(value, "is not an array");
}

export function asStruct(value: Datum): Struct {
  if (isStruct(value)) return value;
  throw misfit(value, "is not an object");
}

const castToInstant = compileCast({ kind: "time", precision: 6 });

/** JSON has no times, so ISO text and counts since 1970 stand for them, as they do in a table. */
export function asTimestamp(value: Datum): Timestamp {
  if (value instanceof Timestamp) return value;
  if (typeof value !== "string" && !isNumber(value)) throw misfit(value, "is not a time");
  return timestampOf(castToInstant(toJson(value)) as Instant);
}

export function parseTimestamp(isoText: string): Timestamp | null {
  const instant = parseIsoTime(isoText, 6);
  return instant === null ? null : timestampOf(instant);
}

const timestampOf = (instant: Instant) =>
  new Timestamp(typeof instant === "bigint" ? instant : BigInt(instant) * 1000n);
