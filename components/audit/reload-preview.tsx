import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Skeleton } from "@/components/ui/skeleton";
import { formatCount, plural } from "@/lib/format/numbers";
import { reloadPreviewQuery, useStartReload } from "@/lib/queries/audit";
import type { ReloadPreview as Preview } from "@/lib/schemas/audit";
import { Notes } from "./notes";
import type { RangeText } from "./range-in-url";

const NUMBER = { width: 120, numeric: true };

const COLUMNS: GridColumn<Preview["partitions"][number]>[] = [
  { header: "Topic", width: 160, grows: true, code: true, cell: ({ topic }) => topic },
  { ...NUMBER, header: "Partition", cell: ({ partition }) => partition },
  { ...NUMBER, header: "First offset", cell: ({ firstOffset }) => formatCount(firstOffset) },
  { ...NUMBER, header: "Last offset", cell: ({ lastOffset }) => formatCount(lastOffset) },
  { ...NUMBER, header: "Rows now", cell: ({ rows }) => formatCount(rows) },
];

export function ReloadPreview({
  job,
  range,
  onStarted,
}: {
  job: string;
  range: RangeText;
  onStarted: () => void;
}) {
  const { data: preview, error } = useQuery(reloadPreviewQuery(job, range));
  const start = useStartReload(job);
  if (error) return <ErrorBanner error={error} />;
  if (!preview) return <Skeleton />;
  if (preview.refusal) {
    return (
      <Banner tone="bad" title="This range cannot be reloaded.">
        {preview.refusal}
      </Banner>
    );
  }

  const confirm = (
    <Button
      variant="primary"
      icon={RefreshCw}
      busy={start.isPending}
      onClick={() => start.mutate(range, { onSuccess: onStarted })}
    >
      Reload
    </Button>
  );
  return (
    <>
      <Banner tone="warn" title="Kafka still holds this range." action={confirm}>
        {`Up to ${plural(preview.recordsAtMost, "record")} will be read again with revision ${preview.revision} of the spec, and the ${plural(preview.rows ?? 0, "row")} from them replaced or removed. Records that fail become dead letters.`}
      </Banner>
      <ErrorBanner error={start.error} />
      <Notes notes={preview.notes} />
      <DataGrid label="Partitions to reload" columns={COLUMNS} rows={preview.partitions} />
    </>
  );
}
