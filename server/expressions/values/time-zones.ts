import { DAY_MS } from "@/lib/values/time";
import { type Datum, misfit, Timestamp } from "./datum";
import { parseTimestamp } from "./expect";
import { remembering } from "./patterns";

const EARLIEST_MICROS = -62_135_596_800_000_000n;
const LATEST_MICROS = 253_402_300_799_999_999n;

export function timestampAt(micros: bigint, from: Datum): Timestamp {
  if (micros >= EARLIEST_MICROS && micros <= LATEST_MICROS) return new Timestamp(micros);
  throw misfit(from, "gives a time outside the years 1 to 9999");
}

export function millisOf({ micros }: Timestamp): number {
  return Number(micros / 1000n - (micros % 1000n < 0n ? 1n : 0n));
}

/** How many milliseconds a zone's clocks are ahead of UTC at a moment. */
export type Zone = (epochMs: number) => number;

export const zoneOf = remembering((name): Zone => {
  const fixed = /^(?:Z|UTC|[+-][\d:]+)$/.test(name) && parseTimestamp(`1970-01-01T00:00${name}`);
  if (fixed) return () => 0 - millisOf(fixed);

  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  } catch {
    throw misfit(name, "is not a time zone such as 'UTC', '+02:00' or 'Europe/Berlin'");
  }
  return (epochMs) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(epochMs)) ?? [];
    const totalSeconds = (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);
    return totalSeconds * (sign === "-" ? -1000 : 1000);
  };
});

const shift = (time: Timestamp, ms: number) => timestampAt(time.micros + BigInt(ms) * 1000n, time);

/** What the zone's clocks show at `moment`, written as if it were UTC. */
export const toClockTime = (moment: Timestamp, zone: Zone) => shift(moment, zone(millisOf(moment)));

/** As in Java, a time that the clocks repeat or skip takes the offset from before the change. */
export function fromClockTime(clock: Timestamp, zone: Zone): Timestamp {
  const clockMs = millisOf(clock);
  const [before, after] = [zone(clockMs - DAY_MS), zone(clockMs + DAY_MS)];
  const isAfterChange = zone(clockMs - before) !== before && zone(clockMs - after) === after;
  return shift(clock, -(isAfterChange ? after : before));
}
