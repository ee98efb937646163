import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { formatCount } from "@/lib/format/numbers";
import type { PartitionPosition } from "@/lib/schemas/repair";

function TroubleBadge({ trouble, lost }: PartitionPosition) {
  if (!trouble) return null;
  return (
    <Badge tone="bad">{trouble === "expired" ? `${formatCount(lost)} lost` : "Re-created"}</Badge>
  );
}

/** Each partition's position beside what Kafka holds, then the caller's own columns. */
export function PositionGrid<Row extends PartitionPosition>({
  label,
  partitions,
  positionHeader = "Position",
  more = [],
}: {
  label: string;
  partitions: Row[];
  positionHeader?: string;
  more?: GridColumn<Row>[];
}) {
  const hasOneTopic = partitions.every(({ topic }) => topic === partitions[0]?.topic);
  const isTroubled = partitions.some(({ trouble }) => trouble);
  const offsets = { width: 130, numeric: true };
  const columns: GridColumn<Row>[] = [
    { header: "Topic", width: 170, code: true, minor: hasOneTopic, cell: (it) => it.topic },
    { header: "Partition", width: 80, numeric: true, cell: (it) => it.partition },
    { header: "Earliest held", ...offsets, minor: true, cell: (it) => formatCount(it.earliest) },
    { header: "End", ...offsets, minor: true, cell: (it) => formatCount(it.end) },
    { header: positionHeader, ...offsets, cell: (it) => formatCount(it.position) },
    ...more,
    {
      header: "",
      width: 110,
      grows: true,
      minor: !isTroubled,
      cell: (it) => <TroubleBadge {...it} />,
    },
  ];
  return (
    <DataGrid
      label={label}
      columns={columns}
      rows={partitions}
      footer={
        partitions.length === 0 &&
        "There is no position to move: a topic of the job is missing, or it has not started on any."
      }
    />
  );
}
