import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { formatCount, UNKNOWN } from "@/lib/format/numbers";
import type { JobPartition } from "@/lib/schemas/jobs";

/** A full bar means at least this many records, so that a lag of 3 does not look alarming. */
const LEAST_FULL_BAR = 1_000;

export function PartitionLag({ partitions }: { partitions: JobPartition[] }) {
  const fullBar = partitions.reduce((most, { lag }) => Math.max(most, lag ?? 0), LEAST_FULL_BAR);

  const columns: GridColumn<JobPartition>[] = [
    { header: "Topic", width: 150, code: true, cell: (it) => it.topic },
    { header: "Partition", width: 80, numeric: true, cell: (it) => it.partition },
    { header: "Lag", width: 104, numeric: true, cell: (it) => formatCount(it.lag) },
    {
      header: "",
      minor: true,
      width: 120,
      grows: true,
      cell: ({ lag }) => (
        <div aria-hidden className="mt-1.75 h-1.5 overflow-hidden rounded-full bg-hover">
          <div
            className="h-full rounded-full bg-accent transition-[width]"
            style={{ width: `${((lag ?? 0) / fullBar) * 100}%` }}
          />
        </div>
      ),
    },
    { header: "Position", width: 130, numeric: true, cell: (it) => formatCount(it.position) },
    { header: "End", width: 130, numeric: true, cell: (it) => formatCount(it.end) },
    {
      header: "Worker",
      width: 170,
      code: true,
      cell: (it) => <span className="text-muted">{it.worker ?? UNKNOWN}</span>,
    },
  ];

  return (
    <DataGrid
      label="Lag per partition"
      columns={columns}
      rows={partitions}
      footer={partitions.length === 0 && "The partitions are not known yet."}
    />
  );
}
