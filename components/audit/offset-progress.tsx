import { formatCount, plural } from "@/lib/format/numbers";

export function OffsetProgress({
  label,
  offsetsRead,
  offsets,
}: {
  label: string;
  offsetsRead: number;
  offsets: number;
}) {
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-muted tabular-nums">
        {label}: {formatCount(offsetsRead)} of {plural(offsets, "offset")}
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuemax={offsets}
        aria-valuenow={offsetsRead}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div
          className="h-full rounded-full bg-accent transition-[width]"
          style={{ width: `${(100 * offsetsRead) / Math.max(1, offsets)}%` }}
        />
      </div>
    </div>
  );
}
