import type Big from "big.js";
import { ExactNumber, type Json, type JsonObject } from "@/lib/values/json";
import { Misfit } from "@/lib/values/misfit";
import { formatInstant } from "@/lib/values/time";

/** A DECIMAL. `scale` is how many digits it shows after the point. */
export class Fixed {
  constructor(
    readonly value: Big,
    readonly scale: number,
  ) {}
}

/** A TIMESTAMP, in microseconds since 1970. */
export class Timestamp {
  constructor(readonly micros: bigint) {}

  toString(): string {
    const { micros } = this;
    return formatInstant(micros % 1000n === 0n ? Number(micros / 1000n) : micros);
  }
}

/** A BIGINT, a DOUBLE or a DECIMAL. */
export type Numeric = bigint | number | Fixed;

/**
 * A value while an expression runs. A record's numbers stay `ExactNumber`s until something
 * calculates with them, so one that only passes through keeps its spelling.
 */
export type Datum = null | boolean | string | Numeric | ExactNumber | Timestamp | Datum[] | Struct;
export type Struct = { [key: string]: Datum };

export const isNumber = (value: Datum): value is Numeric | ExactNumber =>
  typeof value === "number" ||
  typeof value === "bigint" ||
  value instanceof ExactNumber ||
  value instanceof Fixed;

export const isStruct = (value: Datum): value is Struct =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !isNumber(value) &&
  !(value instanceof Timestamp);

/** In JSON a whole JavaScript number is an integer, whereas in a `Datum` it would be a DOUBLE. */
export function fromJson(value: Json): Datum {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return value;
  return Array.isArray(value) ? value.map(fromJson) : mapMembers(value, fromJson);
}

export function toJson(value: Datum): Json {
  if (value instanceof ExactNumber) return value;
  if (isNumber(value)) return new ExactNumber(spellNumber(value));
  if (value instanceof Timestamp) return value.toString();
  if (typeof value !== "object" || value === null) return value;
  return Array.isArray(value) ? value.map(toJson) : (mapMembers(value, toJson) as JsonObject);
}

function spellNumber(value: Numeric): string {
  if (value instanceof Fixed) return value.value.toFixed(value.scale);
  const text = String(value);
  return typeof value === "number" && !/[.e]/.test(text) ? `${text}.0` : text;
}

export function mapMembers<From, To>(
  object: Record<string, From>,
  change: (member: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, member]) => [key, change(member)]));
}

/** `problem` completes a sentence that starts with the value. */
export const misfit = (value: Datum, problem: string) => new Misfit(toJson(value), problem);

/** Own members only: `constructor` is as missing as any other name. */
export function memberOf<Member>(
  object: Record<string, Member>,
  name: { text: string; quote?: string },
): Member | null {
  if (Object.hasOwn(object, name.text)) return object[name.text] ?? null;
  if (name.quote) return null;
  const wanted = name.text.toLowerCase();
  const [key, rival] = Object.keys(object).filter((key) => key.toLowerCase() === wanted);
  if (key === undefined) return null;
  if (rival === undefined) return object[key] ?? null;
  throw misfit(name.text, `could mean \`${key}\` or \`${rival}\`; write one of them in backquotes`);
}
