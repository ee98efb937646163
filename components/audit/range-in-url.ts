import { useSearchParams } from "next/navigation";
import { changeUrl } from "@/components/ui/use-url-state";
import { formatTime } from "@/lib/format/times";
import { AuditRange } from "@/lib/schemas/audit";

export type RangeText = Partial<Record<keyof AuditRange, string>>;

const PARTS = AuditRange.keyof().options;
/** Marks a range as asked for, since the whole topic has no parts to show it. */
const ASKED = "asked";

export function useRangeInUrl(): { range: RangeText; isAsked: boolean } {
  const search = useSearchParams();
  const range: RangeText = {};
  for (const part of PARTS) range[part] = search.get(part) || undefined;
  return { range, isAsked: search.has(ASKED) };
}

export function putRangeInUrl(range: RangeText, isAsked = true): void {
  const parts = PARTS.map((part) => [part, range[part] ?? null]);
  changeUrl({ ...Object.fromEntries(parts), [ASKED]: isAsked ? "1" : null });
}

export const isSameRange = (a: RangeText, b: RangeText) =>
  PARTS.every((part) => a[part] === b[part]);

export function rangeQueryOf(range: RangeText | AuditRange, isAsked: boolean): URLSearchParams {
  const query = new URLSearchParams(isAsked ? { [ASKED]: "1" } : {});
  for (const part of PARTS) if (range[part] !== undefined) query.set(part, String(range[part]));
  return query;
}

export function describeRange(range: AuditRange): string {
  const { topic, partition, since, until, firstOffset, lastOffset } = range;
  const parts = [
    topic,
    partition !== undefined && `partition ${partition}`,
    since && `from ${formatTime(Date.parse(since))}`,
    until && `before ${formatTime(Date.parse(until))}`,
    (firstOffset || lastOffset) && `offsets ${firstOffset ?? "first"} to ${lastOffset ?? "last"}`,
  ];
  return parts.filter(Boolean).join(", ") || "Everything";
}
