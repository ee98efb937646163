import { ExactNumber, stringifyJson } from "./json";
import { formatInstant, type Instant } from "./time";
import type { Value, ValueType } from "./types";

/** A cast value as text for people: times in ISO 8601, objects and arrays as JSON. */
export function showValue(value: Value, type: ValueType): string | null {
  if (value === null) return null;
  const readable = toReadable(value, type);
  return typeof readable === "string" ? readable : stringifyJson(readable);
}

function toReadable(value: Value, type: ValueType | undefined): Value {
  if (value === null || type === undefined) return value;
  if (type.kind === "time") return formatInstant(value as Instant).replace(".000Z", "Z");
  if (type.kind === "decimal") return new ExactNumber(String(value));
  if (type.kind === "array" && Array.isArray(value))
    return value.map((element) => toReadable(element, type.element));
  if (type.kind !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, toReadable(child, type.fields.get(key))]),
  );
}
