import { messageOf } from "@/lib/errors";
import { ExactNumber, type Json, parseJson, parseJsonLiterally } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";

/** CrateDB nests objects 100 deep, and every walk over a value recurses. */
export const MAX_JSON_DEPTH = 64;

/** Thrown for a record that cannot become rows. Like `Misfit`, it has no stack trace to pay for. */
export class BadRecord {
  constructor(
    readonly reason: string,
    readonly field: string | null = null,
  ) {}
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** With `literally`, numbers keep their spelling as well as their value. */
export function decodeJson(bytes: Buffer, literally: boolean): Json {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new BadRecord("The value is not UTF-8 text, so it is not JSON.");
  }

  let value: Json;
  try {
    value = literally ? parseJsonLiterally(text) : parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    throw new BadRecord(`The value is not JSON: ${abbreviate(messageOf(error), 160)}.`);
  }
  if (text.length > 2 * MAX_JSON_DEPTH && isDeeperThan(value, MAX_JSON_DEPTH)) throw tooDeep();
  return value;
}

const tooDeep = () => new BadRecord(`The value nests more than ${MAX_JSON_DEPTH} levels deep.`);

function isDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return false;
  if (depth === 0) return true;
  const children = Array.isArray(value) ? value : Object.values(value);
  return children.some((child) => isDeeperThan(child, depth - 1));
}
