import { clsx } from "clsx";
import { StoredRows } from "@/components/load/stored-rows";
import { Banner } from "@/components/ui/banner";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Sentence } from "@/components/ui/sentence";
import { formatCount, plural } from "@/lib/format/numbers";
import type { RedrivePreview } from "@/lib/schemas/repair";
import { originText } from "./origin";

const FAILURE_COLUMNS: GridColumn<RedrivePreview["failures"][number]>[] = [
  { header: "Topic / partition / offset", minor: true, width: 190, code: true, cell: originText },
  {
    header: "Would fail again",
    width: 300,
    grows: true,
    wraps: true,
    cell: ({ reason }) => <Sentence text={reason} />,
  },
];

function summaryOf({ selected, tried, skipped, failures }: RedrivePreview): string {
  if (tried === 0) return "These are no longer dead letters.";
  const outcomes = Object.entries({
    "would be written": tried - skipped - failures.length,
    "would be skipped": skipped,
    "would fail again": failures.length,
  }).flatMap(([words, count]) => (count > 0 ? `${formatCount(count)} ${words}` : []));
  const sample = tried < selected ? `the newest ${formatCount(tried)} of ` : "";
  return `Of ${sample}${plural(selected, "dead letter")}, ${outcomes.join(", ")}.`;
}

/** What a redrive would do. It fades while it is not that of the mapping on screen. */
export function RedriveOutlook({
  preview,
  isCurrent,
}: {
  preview: RedrivePreview;
  isCurrent: boolean;
}) {
  const { columns, rows, failures, caveat } = preview;
  return (
    <div className={clsx("flex flex-col gap-2 transition-opacity", !isCurrent && "opacity-50")}>
      <Banner tone={failures.length > 0 ? "neutral" : "good"}>{summaryOf(preview)}</Banner>
      {caveat && <Banner tone="warn">{caveat}</Banner>}
      {rows.length > 0 && <StoredRows columns={columns} rows={rows} />}
      {failures.length > 0 && (
        <DataGrid
          label="Would fail again"
          columns={FAILURE_COLUMNS}
          rows={failures}
          heightClass="max-h-48"
        />
      )}
    </div>
  );
}
