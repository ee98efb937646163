import { UNKNOWN } from "./numbers";

const pad = (value: number, digits = 2) => String(value).padStart(digits, "0");

/** The parts of a time in the reader's zone, on a 24-hour clock. */
export function localParts(epochMs: number) {
  const time = new Date(epochMs);
  const minute = `${pad(time.getHours())}:${pad(time.getMinutes())}`;
  const second = `${minute}:${pad(time.getSeconds())}`;
  return {
    day: `${pad(time.getFullYear(), 4)}-${pad(time.getMonth() + 1)}-${pad(time.getDate())}`,
    minute,
    second,
    millisecond: `${second}.${pad(time.getMilliseconds(), 3)}`,
  };
}

export function formatTime(epochMs: number, precision: "second" | "millisecond" = "second") {
  // Kafka writes -1 for "no timestamp", and a producer can send any 64-bit number.
  if (epochMs === -1 || Number.isNaN(new Date(epochMs).getTime())) return UNKNOWN;
  const parts = localParts(epochMs);
  return `${parts.day} ${parts[precision]}`;
}

const zoneFormat = new Intl.DateTimeFormat("en-US", { timeZoneName: "short" });

/** The reader's zone at that time, such as UTC or GMT+2. */
export const zoneOf = (epochMs: number) =>
  zoneFormat.formatToParts(epochMs).find((part) => part.type === "timeZoneName")?.value ?? "";

export function formatAge(elapsedMs: number): string {
  const seconds = Math.floor(elapsedMs / 1000);
  if (seconds < 2) return "just now";
  if (seconds < 60) return `${seconds} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h ago`;
  return `${Math.floor(seconds / (24 * 3600))} days ago`;
}
