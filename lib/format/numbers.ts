/** What the screen shows for a value that could not be read. Never 0. */
export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 5,
});

/** A count or an offset. Offsets arrive as text and keep every digit. */
export function formatCount(count: number | string | null | undefined): string {
  if (count === null || count === undefined) return UNKNOWN;
  return whole.format(typeof count === "string" ? BigInt(count) : count);
}

/** A measured figure such as a rate: whole from 100 up, and three digits below. */
export function formatMeasure(value: number | null | undefined): string {
  if (value === null || value === undefined) return UNKNOWN;
  return (Math.abs(value) >= 100 ? whole : threeDigits).format(value);
}

export function formatMilliseconds(ms: number | null | undefined): string {
  if (ms === null || ms === undefined) return UNKNOWN;
  return ms >= 999.5 ? `${formatMeasure(ms / 1000)} s` : `${formatMeasure(ms)} ms`;
}

/** Short enough for an axis: 12.5K. */
export const formatCompact = (value: number) => compact.format(value);

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Null when any part is unknown, since the total then is too. */
export function sumOfKnown(parts: (number | null | undefined)[]): number | null {
  let sum = 0;
  for (const part of parts) {
    if (part === null || part === undefined) return null;
    sum += part;
  }
  return sum;
}
