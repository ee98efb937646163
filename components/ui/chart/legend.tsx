import { clsx } from "clsx";
import { UNKNOWN } from "@/lib/format/numbers";
import { type ChartData, type ChartSeries, colourToken } from "./chart-data";

/** Each series' value under the crosshair, or else its last. Pressing a series hides it. */
export function Legend({
  data,
  cursor,
  format,
  hidden,
  onToggle,
}: {
  data: ChartData;
  cursor: number | null;
  format: (value: number) => string;
  hidden: string[];
  onToggle: (label: string) => void;
}) {
  // Categories have no order in time, so no "last" value.
  const showsValues = cursor !== null || data.x.kind !== "category";

  function shownValue({ values, texts }: ChartSeries): string {
    const upTo = cursor ?? values.length - 1;
    const place =
      data.x.kind === "category"
        ? upTo
        : values.findLastIndex((value, at) => at <= upTo && value !== undefined);
    const value = values[place];
    return value === null || value === undefined ? UNKNOWN : (texts?.[place] ?? format(value));
  }

  return (
    <figcaption className="mt-1 flex flex-wrap items-center gap-x-4 gap-y-1 text-xs tabular-nums">
      {data.series.map((series, index) => (
        <button
          key={series.label}
          type="button"
          aria-pressed={!hidden.includes(series.label)}
          onClick={() => onToggle(series.label)}
          className={clsx(
            "flex items-center gap-1.5 rounded",
            hidden.includes(series.label) && "opacity-40",
          )}
        >
          <span
            className="h-1 w-3 rounded-full"
            style={{ background: `var(${colourToken(index)})` }}
          />
          <span className="max-w-56 truncate text-muted">{series.label}</span>{" "}
          {showsValues && <span className="font-medium">{shownValue(series)}</span>}
        </button>
      ))}
    </figcaption>
  );
}
