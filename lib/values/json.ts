import { parse as parseLosslessly } from "lossless-json";
import type { Value } from "./types";

/** A JSON number as it was written. */
export class ExactNumber {
  constructor(readonly literal: string) {}
}

/** A number whose type a schema gave, which then outranks what its digits suggest. */
export class DeclaredNumber extends ExactNumber {
  constructor(
    literal: string,
    readonly declared: "integer" | "decimal",
    readonly scale = 0,
  ) {
    super(literal);
  }
}

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return (
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof ExactNumber)
  );
}

// A double holds any 15 digits, and any two-digit exponent. The run of 16 is spelled out, not
// counted with {16}, because V8 then skips ahead through the text and is three times faster.
const MAY_LOSE_DIGITS = new RegExp(
  String.raw`${"[\\d.]".repeat(16)}|\d[eE][+\d-]\d\d+\s*(?:[,\]}]|$)`,
);

/** Every number keeps its value, though not its spelling: `48.0` may become 48. */
export function parseJson(text: string): Json {
  return MAY_LOSE_DIGITS.test(text) ? parseJsonLiterally(text) : JSON.parse(text);
}

/** Every number is an `ExactNumber`. Three times slower than `parseJson`. */
export function parseJsonLiterally(text: string): Json {
  return parseLosslessly(text, null, {
    parseNumber: (literal) => new ExactNumber(literal),
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Json;
}

export function stringifyJson(value: Value): string {
  return isOrdinary(value) ? JSON.stringify(value) : spell(value);
}

/** Whether `JSON.stringify`, which is several times faster than `spell`, writes the same. */
function isOrdinary(value: Value | undefined): boolean {
  if (typeof value === "number")
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER && !Object.is(value, -0);
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (value instanceof ExactNumber) return false;
  if (Array.isArray(value)) return value.every(isOrdinary);
  for (const key in value) if (!isOrdinary(value[key])) return false;
  return true;
}

function spell(value: Value): string {
  if (typeof value === "number") return numberLiteral(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return value.literal;
  if (Array.isArray(value)) return `[${value.map(spell).join(",")}]`;

  let members = "";
  for (const key in value) {
    members += `${members && ","}${JSON.stringify(key)}:${spell(value[key] ?? null)}`;
  }
  return `{${members}}`;
}

function numberLiteral(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  // Written out, 1e20 would be read as an integer, and one that overflows 64 bits.
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}
