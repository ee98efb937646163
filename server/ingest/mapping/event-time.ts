import { compileCast } from "@/lib/values/cast";
import type { JsonObject } from "@/lib/values/json";
import { Misfit } from "@/lib/values/misfit";
import type { Instant } from "@/lib/values/time";
import type { ValueType } from "@/lib/values/types";
import type { Table } from "@/server/database/table";

export const INTERVALS = ["day", "week", "month", "year"] as const;
export type Interval = (typeof INTERVALS)[number];

export const DAY_MS = 86_400_000;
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

/** The time column that nearly every sampled row has a plausible value for; a usual name wins. */
export function chooseEventTime(
  candidates: TimeCandidate[],
  documents: JsonObject[],
): string | null {
  const now = Date.now();
  const usable = candidates.filter(({ field, type }) => {
    if (type.kind !== "time") return false;
    const cast = compileCast(type);
    const values = documents
      .map((document) => document[field] ?? null)
      .filter((value) => value !== null);
    const plausible = values.filter((value) => {
      try {
        return isPlausible(millisecondsOf(cast(value) as Instant), now);
      } catch (thrown) {
        if (thrown instanceof Misfit) return false;
        throw thrown;
      }
    });
    // One implausible time in the sample would be a dead letter, though the column could hold it.
    return plausible.length === values.length && values.length >= 0.8 * documents.length;
  });
  return (usable.find(({ name }) => PREFERRED_NAME.test(name)) ?? usable[0])?.name ?? null;
}
