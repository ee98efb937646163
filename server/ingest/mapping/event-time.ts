import { compileCast } from "@/lib/values/cast";
import type { JsonObject } from "@/lib/values/json";
import { Misfit } from "@/lib/values/misfit";
import type { Instant } from "@/lib/values/time";
import { DAY_MS } from "@/lib/values/time";
import type { ValueType } from "@/lib/values/types";
import type { Table } from "@/server/database/table";

export const INTERVALS = ["day", "week", "month", "year"] as const;
export type Interval = (typeof INTERVALS)[number];

const EARLIEST_PLAUSIBLE_MS = Date.UTC(1990, 0, 1);
export const PLAUSIBLE_TIMES = "between 1990 and a year from now";

export const partitionColumnOf = (interval: Interval) => `weir_${interval}`;

export const millisecondsOf = (instant: Instant) =>
  typeof instant === "bigint" ? Number(instant / 1000n) : instant;

/** Each stray time would make a partition, and a node holds only a thousand shards. */
export const isPlausible = (ms: number, now: number) =>
  ms >= EARLIEST_PLAUSIBLE_MS && ms <= now + 366 * DAY_MS;

/** The time columns from which the table computes its partition; the first with a value counts. */
export function partitionInputsOf({ columns, primaryKey }: Table): string[] {
  const inputs = columns
    .filter(({ name }) => primaryKey.includes(name))
    .flatMap(({ generatedFrom }) => generatedFrom ?? []);
  return columns
    .filter(({ name, type }) => type.kind === "time" && inputs.includes(name))
    .map(({ name }) => name);
}

export interface TimeCandidate {
  name: string;
  field: string;
  type: ValueType;
}

const PREFERRED_NAME = /^(ts|time|timestamp|event_?time|event_?ts)(_as_time)?$/;

const NOT_AN_EVENT = /birth|dob|expir/;
/** More, and the sample alone would make a great many partitions. */
const MOST_MONTHS = 36;
const SIMILAR_AGE_MS = 30 * DAY_MS;

/** A time that nearly every sampled row has: one with a usual name, else the first of the most recent. */
export function chooseEventTime(
  candidates: TimeCandidate[],
  documents: JsonObject[],
): string | null {
  const now = Date.now();
  const usable = candidates.flatMap(({ name, field, type }) => {
    if (type.kind !== "time" || NOT_AN_EVENT.test(name)) return [];
    const times = timesIn(documents, field, type).sort((a, b) => a - b);
    // One implausible time in the sample would be a dead letter, though the column could hold it.
    if (times.length < 0.8 * documents.length || !times.every((ms) => isPlausible(ms, now)))
      return [];
    if (new Set(times.map((ms) => new Date(ms).toISOString().slice(0, 7))).size > MOST_MONTHS)
      return [];
    return { name, ageMs: Math.abs(now - (times[times.length >> 1] ?? 0)) };
  });
  const leastAgeMs = Math.min(...usable.map(({ ageMs }) => ageMs));
  const chosen =
    usable.find(({ name }) => PREFERRED_NAME.test(name)) ??
    usable.find(({ ageMs }) => ageMs <= leastAgeMs + SIMILAR_AGE_MS);
  return chosen?.name ?? null;
}

/** NaN for a value that is no time. */
function timesIn(documents: JsonObject[], field: string, type: ValueType): number[] {
  const cast = compileCast(type);
  return documents.flatMap(({ [field]: value = null }) => {
    try {
      return value === null ? [] : millisecondsOf(cast(value) as Instant);
    } catch (thrown) {
      if (thrown instanceof Misfit) return Number.NaN;
      throw thrown;
    }
  });
}
