import { misfit, type Timestamp } from "./datum";
import { parseTimestamp } from "./expect";
import { remembering } from "./patterns";
import { fromClockTime, millisOf, toClockTime, type Zone } from "./time-zones";

/** A time's pieces, as ISO 8601 spells them. */
type Pieces = Record<
  "year" | "month" | "day" | "hour" | "minute" | "second" | "fraction",
  string
> & {
  offset?: string;
  half?: string;
};

interface Part {
  /** Sticky. */
  matches: RegExp;
  write(time: Pieces): string;
  read(text: string): Partial<Pieces>;
}

const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const NUMBERED = { M: "month", d: "day", H: "hour", m: "minute", s: "second" } as const;

const twoDigits = (number: number | string) => String(number).padStart(2, "0");
const part = (pattern: string, write: Part["write"], read: Part["read"] = () => ({})): Part => ({
  matches: new RegExp(pattern, "iy"),
  write,
  read,
});

function numbered(piece: keyof Pieces, width: number, show = (number: number) => number): Part {
  return part(
    `\\d{${width},2}`,
    (time) => String(show(Number(time[piece]))).padStart(width, "0"),
    (text) => ({ [piece]: twoDigits(text) }),
  );
}

/** `run` is one letter of Java's DateTimeFormatter, repeated. */
function partFor(run: string): Part | undefined {
  const shortened = (names: string[]) => names.map((name) => name.slice(0, run[3] ? undefined : 3));
  if (/^(?:yyyy|uuuu)$/.test(run)) {
    return part(
      "\\d{4}",
      ({ year }) => year,
      (year) => ({ year }),
    );
  }
  if (run === "yy") {
    return part(
      "\\d\\d",
      ({ year }) => year.slice(2),
      (text) => ({ year: `20${text}` }),
    );
  }
  if (/^[MdHms]{1,2}$/.test(run)) {
    return numbered(NUMBERED[run[0] as keyof typeof NUMBERED], run.length);
  }
  if (/^hh?$/.test(run)) return numbered("hour", run.length, (hour) => hour % 12 || 12);
  if (run === "a") {
    return part(
      "[AP]M",
      ({ hour }) => (hour < "12" ? "AM" : "PM"),
      (half) => ({ half }),
    );
  }
  if (/^S{1,9}$/.test(run)) {
    const write = ({ fraction }: Pieces) => fraction.padEnd(9, "0").slice(0, run.length);
    return part(`\\d{${run.length}}`, write, (fraction) => ({ fraction }));
  }
  if (/^M{3,4}$/.test(run)) {
    const names = shortened(MONTHS);
    const indexOf = (text: string) =>
      names.findIndex((n) => n.toLowerCase() === text.toLowerCase());
    const write = ({ month }: Pieces) => names[Number(month) - 1] ?? "";
    return part(names.join("|"), write, (text) => ({ month: twoDigits(indexOf(text) + 1) }));
  }
  if (/^E{1,4}$/.test(run)) {
    const names = shortened(DAYS);
    const dayOf = ({ year, month, day }: Pieces) => new Date(`${year}-${month}-${day}`).getUTCDay();
    return part(names.join("|"), (time) => names[dayOf(time)] ?? "");
  }
  if (/^[XZ]{1,3}$/.test(run)) {
    const write = ({ offset = "" }: Pieces) => {
      if (run[0] === "X" && offset === "+00:00") return "Z";
      return run === "XXX" ? offset : offset.replace(run === "X" ? /:(?:00)?/ : ":", "");
    };
    return part("Z|[+-]\\d\\d(?::?\\d\\d)?", write, (offset) => ({ offset }));
  }
  return undefined;
}

export const timeFormatOf = remembering((format): Part[] => {
  if (format.length > 200) throw misfit(format, "is too long for a time format");
  const runs: string[] = format.match(/([A-Za-z])\1*|'(?:[^']|'')*'|./gs) ?? [];
  if (runs.some((run) => run[0] === "h") && !runs.includes("a")) {
    throw misfit(format, "has hours of 1 to 12 but no a for AM or PM; HH counts to 23");
  }
  return runs.map((run) => {
    if (/^(?:[A-Za-z[\]]|'$)/.test(run)) {
      const known = partFor(run);
      if (known) return known;
      throw misfit(format, `has ${run}, which is not supported; write yyyy-MM-dd HH:mm:ss.SSS XXX`);
    }
    const text = run[0] === "'" ? run.slice(1, -1).replaceAll("''", "'") || "'" : run;
    return part(text.replace(/[^\w\s]/g, "\\$&"), () => text);
  });
});

export function formatTime(moment: Timestamp, format: string, zone: Zone): string {
  const [year = "", month = "", day = "", hour = "", minute = "", second = "", fraction = ""] =
    toClockTime(moment, zone).toString().split(/\D/);
  const ahead = Math.trunc(zone(millisOf(moment)) / 60_000);
  const [hours, minutes] = [Math.floor(Math.abs(ahead) / 60), Math.abs(ahead) % 60];
  const offset = `${ahead < 0 ? "-" : "+"}${twoDigits(hours)}:${twoDigits(minutes)}`;
  const time = { year, month, day, hour, minute, second, fraction, offset };
  return timeFormatOf(format)
    .map(({ write }) => write(time))
    .join("");
}

/** An offset in the text wins over `zone`. */
export function parseTime(text: string, format: string, zone: Zone): Timestamp {
  const mismatch = () => misfit(text, `is not a time in the format ${format}`);
  const found: Partial<Pieces> = {};
  let position = 0;
  for (const { matches, read } of timeFormatOf(format)) {
    matches.lastIndex = position;
    const piece = matches.exec(text)?.[0];
    if (piece === undefined) throw mismatch();
    Object.assign(found, read(piece));
    position += piece.length;
  }

  const { year = "1970", month = "01", day = "01", minute = "00", second = "00" } = found;
  const { fraction = "0", offset = "", half } = found;
  let hour = Number(found.hour ?? 0);
  if (half && hour <= 12) hour = (hour % 12) + (half.toUpperCase() === "PM" ? 12 : 0);
  const clock = `${twoDigits(hour)}:${minute}:${second}.${fraction}`;
  const time = parseTimestamp(`${year}-${month}-${day}T${clock}${offset}`);
  if (!time || position < text.length) throw mismatch();
  return offset ? time : fromClockTime(time, zone);
}
