import { messageOf } from "@/lib/errors";
import { ExactNumber, type Json, parseJson, parseJsonLiterally } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import { BadRecord } from "./bad-record";

/** CrateDB nests objects 100 deep, and every walk over a value recurses. */
export const MAX_JSON_DEPTH = 64;

/** With `literally`, numbers keep their spelling as well as their value. */
export function decodeJson(text: string, literally: boolean, part = "value"): Json {
  let value: Json;
  try {
    value = literally ? parseJsonLiterally(text) : parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(part);
    throw new BadRecord(
      `The ${part} is not JSON: ${abbreviate(messageOf(error), 160)}.`,
      null,
      "Not JSON",
    );
  }
  if (mayBeDeep(text) && isDeeperThan(value, MAX_JSON_DEPTH)) throw tooDeep(part);
  return value;
}

const mayBeDeep = (text: string) =>
  text.length > 2 * MAX_JSON_DEPTH && (text.includes("[") || text.includes("{", 1));

const tooDeep = (part: string) =>
  new BadRecord(
    `The ${part} nests more than ${MAX_JSON_DEPTH} levels deep.`,
    null,
    "Nested too deeply",
  );

function isDeeperThan(value: Json | undefined, depth: number): boolean {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return false;
  if (depth === 0) return true;
  if (Array.isArray(value)) return value.some((element) => isDeeperThan(element, depth - 1));
  for (const key in value) if (isDeeperThan(value[key], depth - 1)) return true;
  return false;
}
