import type { EpochUnit } from "@/lib/schemas/job-spec";
import { type Decimal, plainText, wholeDigitsOf } from "./decimal";

/** Since 1970: whole milliseconds as a number, or microseconds as a bigint where they matter. */
export type Instant = number | bigint;

const EARLIEST_MS = Date.parse("0001-01-01T00:00:00Z");
const LATEST_MS = Date.parse("9999-12-31T23:59:59.999Z");
export const DAY_MS = 86_400_000;
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

const ISO_TIME =
  /^\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,18})?)? ?(?:[Zz]|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

const digitAt = (text: string, index: number) => text.charCodeAt(index) - 48;
const twoDigitsAt = (text: string, index: number) =>
  digitAt(text, index) * 10 + digitAt(text, index + 1);
const isDigit = (digit: number) => digit >= 0 && digit <= 9;

/**
 * Reads ISO 8601, cut to `precision` digits; without a zone it is UTC. `Date.parse` would not do:
 * it takes 30 February, drops microseconds and reads zoneless text in the machine's zone.
 */
export function parseIsoTime(text: string, precision: number): Instant | null {
  if (!ISO_TIME.test(text)) return null;
  const year = twoDigitsAt(text, 0) * 100 + twoDigitsAt(text, 2);
  const days = daysSince1970(year, twoDigitsAt(text, 5), twoDigitsAt(text, 8));
  if (days === null) return null;
  if (text.length === 10) return instantOf(days * DAY_MS, 0, precision);

  const hasSeconds = text[16] === ":";
  const hour = twoDigitsAt(text, 11);
  const minute = twoDigitsAt(text, 14);
  const second = hasSeconds ? twoDigitsAt(text, 17) : 0;
  if (hour > 23 || minute > 59 || second > 59) return null;

  let index = hasSeconds ? 19 : 16;
  let micros = 0;
  if (text[index] === "." || text[index] === ",") {
    for (let weight = 100_000; isDigit(digitAt(text, ++index)); weight = Math.floor(weight / 10)) {
      micros += digitAt(text, index) * weight;
    }
  }
  const zoneMinutes = zoneMinutesAt(text, text[index] === " " ? index + 1 : index);
  if (zoneMinutes === null) return null;

  const secondMs = days * DAY_MS + ((hour * 60 + minute - zoneMinutes) * 60 + second) * 1000;
  return instantOf(secondMs, micros, precision);
}

function daysSince1970(year: number, month: number, day: number): number | null {
  const before = DAYS_BEFORE_MONTH[month - 1];
  const through = DAYS_BEFORE_MONTH[month];
  if (before === undefined || through === undefined) return null;
  const leapDay = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  if (day < 1 || day > through - before + (month === 2 ? leapDay : 0)) return null;

  const past = year - 1;
  const pastDays =
    past * 365 + Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400);
  return pastDays + before + (month > 2 ? leapDay : 0) + day - 1 + EARLIEST_MS / DAY_MS;
}

function zoneMinutesAt(text: string, index: number): number | null {
  const sign = text[index];
  if (sign !== "+" && sign !== "-") return 0;
  const hours = twoDigitsAt(text, index + 1);
  const minutes = text.length > index + 3 ? twoDigitsAt(text, text.length - 2) : 0;
  if (hours > 23 || minutes > 59) return null;
  return (sign === "-" ? -1 : 1) * (hours * 60 + minutes);
}

function instantOf(secondMs: number, micros: number, precision: number): Instant | null {
  if (secondMs < EARLIEST_MS || secondMs > LATEST_MS) return null;
  if (micros === 0) return secondMs;
  const kept = micros - (micros % 10 ** (6 - precision));
  return kept % 1000 === 0 ? secondMs + kept / 1000 : BigInt(secondMs) * 1000n + BigInt(kept);
}

/** Digits after the second that are not trailing zeros. */
export function fractionDigitsOf(isoTime: string): number {
  return /[.,](\d*[1-9])/.exec(isoTime)?.[1]?.length ?? 0;
}

export const DIGITS_AFTER_SECOND: Record<EpochUnit, number> = {
  seconds: 0,
  milliseconds: 3,
  microseconds: 6,
  nanoseconds: 9,
};

/** The one unit in which the number falls between 1973 and 2286, if there is one. */
export function epochUnitOf(epoch: Decimal): EpochUnit | null {
  if (epoch.negative) return null;
  const units = Object.keys(DIGITS_AFTER_SECOND) as EpochUnit[];
  const secondDigits = (unit: EpochUnit) => wholeDigitsOf(epoch) - DIGITS_AFTER_SECOND[unit];
  return units.find((unit) => secondDigits(unit) === 9 || secondDigits(unit) === 10) ?? null;
}

/** Null past the year 9999, and within months of 1970, where a count in a larger unit lands. */
export function fromEpoch(epoch: Decimal, unit: EpochUnit, precision: number): Instant | null {
  const inMicros = { ...epoch, exponent: epoch.exponent + 6 - DIGITS_AFTER_SECOND[unit] };
  const length = wholeDigitsOf(inMicros);
  if (length <= 13 || length > 18) return null;

  const micros = BigInt(plainText(inMicros).replace(/\..*/, ""));
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  return instantOf(Number((micros - fraction) / 1000n), Number(fraction), precision);
}

export function formatInstant(instant: Instant): string {
  if (typeof instant === "number") return new Date(instant).toISOString();
  const micros = ((instant % 1000n) + 1000n) % 1000n;
  const text = new Date(Number((instant - micros) / 1000n)).toISOString();
  return `${text.slice(0, -1)}${String(micros).padStart(3, "0")}Z`;
}
