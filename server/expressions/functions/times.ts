import Big from "big.js";
import type { Datum } from "@/server/expressions/values/datum";
import { asText, asTimestamp } from "@/server/expressions/values/expect";
import { asCount, asFixed } from "@/server/expressions/values/numbers";
import { formatTime, parseTime } from "@/server/expressions/values/time-formats";
import {
  fromClockTime,
  millisOf,
  timestampAt,
  toClockTime,
  zoneOf,
} from "@/server/expressions/values/time-zones";
import { define } from "./definition";

export const MICROS_BY_UNIT = new Map([
  ["MILLISECONDS", 1000n],
  ["SECONDS", 1_000_000n],
  ["MINUTES", 60_000_000n],
  ["HOURS", 3_600_000_000n],
  ["DAYS", 86_400_000_000n],
]);

const asZone = (name: Datum) => zoneOf(asText(name));

function fromMillis(millis: Datum) {
  const micros = asFixed(millis).value.times(1000).round(0, Big.roundDown);
  return timestampAt(BigInt(micros.toFixed()), millis);
}

const toMillis = (time: Datum) => BigInt(millisOf(asTimestamp(time)));

const format = (time: Datum, layout: Datum, zone: Datum = "UTC") =>
  formatTime(asTimestamp(time), asText(layout), asZone(zone));

const parse = (text: Datum, layout: Datum, zone: Datum = "UTC") =>
  parseTime(asText(text), asText(layout), asZone(zone));

/** The compiler has turned the unit into its microseconds. */
const move = (direction: bigint) => (unit: Datum, count: Datum, time: Datum) => {
  const micros = BigInt(asCount(unit)) * BigInt(asCount(count));
  return timestampAt(asTimestamp(time).micros + direction * micros, time);
};

export const TIME_FUNCTIONS = [
  define(
    "CONVERT_TZ(time, from_zone, to_zone)",
    "What one zone's clocks show when another's show this time.",
    (time, from, to) => toClockTime(fromClockTime(asTimestamp(time), asZone(from)), asZone(to)),
  ),
  define("FORMAT_TIMESTAMP(time, format, [zone])", "A time as text.", format),
  define("FROM_UNIXTIME(milliseconds)", "The time so many milliseconds after 1970.", fromMillis),
  define("PARSE_TIMESTAMP(text, format, [zone])", "Text as a time.", parse),
  define(
    "STRINGTOTIMESTAMP(text, format, [zone])",
    "Text as milliseconds since 1970.",
    (text, layout, zone) => toMillis(parse(text, layout, zone)),
  ),
  define("TIMESTAMPADD(unit, count, time)", "Later by so many MILLISECONDS to DAYS.", move(1n)),
  define("TIMESTAMPSUB(unit, count, time)", "Earlier by so many MILLISECONDS to DAYS.", move(-1n)),
  define(
    "TIMESTAMPTOSTRING(milliseconds, format, [zone])",
    "Milliseconds since 1970 as text.",
    (millis, layout, zone) => format(fromMillis(millis), layout, zone),
  ),
  define("UNIX_TIMESTAMP(time)", "A time as milliseconds since 1970.", toMillis),
];
