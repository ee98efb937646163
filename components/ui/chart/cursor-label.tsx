import { formatTime, zoneOf } from "@/lib/format/times";
import type { ChartAxis } from "./chart-data";

function placeOf(x: ChartAxis, index: number): string | undefined {
  if (x.kind === "category") return x.labels[index];
  const value = x.values[index];
  if (x.kind === "number" || value === undefined) return value?.toString();
  return `${formatTime(value)} ${zoneOf(value)}`;
}

/** Where the crosshair is. It floats over the plot, so that hovering moves nothing. */
export function CursorLabel({ x, index }: { x: ChartAxis; index: number }) {
  return (
    <span className="pointer-events-none absolute -top-1 right-0 max-w-full truncate rounded border bg-raised px-1.5 py-0.5 text-muted text-xs tabular-nums shadow-xs">
      {placeOf(x, index)}
    </span>
  );
}
