import { stringifyJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import { type Datum, isNumber, isStruct, misfit, Timestamp, toJson } from "./datum";
import { asTimestamp } from "./expect";
import { asNumeric, compareNumbers } from "./numbers";

/** Negative, zero or positive. Values of different kinds are a failure, not merely unequal. */
export function compare(left: Datum, right: Datum): number {
  if (typeof left === "string" && typeof right === "string") {
    return left < right ? -1 : Number(left > right);
  }
  if (isNumber(left) && isNumber(right)) return compareNumbers(asNumeric(left), asNumeric(right));
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  if (left instanceof Timestamp || right instanceof Timestamp) {
    return compareNumbers(asTimestamp(left).micros, asTimestamp(right).micros);
  }
  const other = abbreviate(stringifyJson(toJson(right)), 40);
  throw misfit(left, `cannot be compared with ${other}; use CAST`);
}

/** Null equals null here, at any depth. */
export function isSame(left: Datum, right: Datum): boolean {
  if (left === null || right === null) return left === right;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((one, at) => isSame(one, right[at] ?? null));
  }
  if (isStruct(left) && isStruct(right)) {
    const members = Object.entries(left);
    return (
      members.length === Object.keys(right).length &&
      members.every(([key, one]) => Object.hasOwn(right, key) && isSame(one, right[key] ?? null))
    );
  }
  return compare(left, right) === 0;
}

/** The largest (`direction` 1) or smallest (-1) value that is not null. */
export function extremeOf(values: Datum[], direction: 1 | -1): Datum {
  let extreme: Datum = null;
  for (const value of values) {
    if (value === null) continue;
    if (extreme === null || compare(value, extreme) * direction > 0) extreme = value;
  }
  return extreme;
}
