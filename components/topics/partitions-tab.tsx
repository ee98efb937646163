"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouteName } from "@/components/shell/use-route-name";
import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { TONES, type Tone } from "@/components/ui/tones";
import { formatCount, UNKNOWN } from "@/lib/format/numbers";
import { topicQuery } from "@/lib/queries/topics";
import type { TopicDetail } from "@/lib/schemas/topics";

type Partition = TopicDetail["partitionDetails"][number];

function healthOf({ leader, replicas, inSync }: Partition): [Tone, string] {
  if (leader === null) return ["bad", "Offline"];
  return inSync.length < replicas.length ? ["warn", "Under-replicated"] : ["good", "In sync"];
}

const COLUMNS: GridColumn<Partition>[] = [
  { header: "Partition", width: 84, code: true, cell: (it) => it.partition },
  {
    header: "State",
    width: 160,
    grows: true,
    cell: (it) => {
      const [tone, word] = healthOf(it);
      return (
        <Badge tone={tone} icon={TONES[tone].icon}>
          {word}
        </Badge>
      );
    },
  },
  { header: "Earliest offset", width: 140, numeric: true, cell: (it) => formatCount(it.earliest) },
  { header: "End offset", width: 140, numeric: true, cell: (it) => formatCount(it.end) },
  { header: "Leader", width: 100, numeric: true, cell: (it) => it.leader ?? UNKNOWN },
  { header: "Replicas on", width: 120, numeric: true, cell: (it) => it.replicas.join(", ") },
  { header: "In sync on", width: 120, numeric: true, cell: (it) => it.inSync.join(", ") },
];

export function PartitionsTab() {
  const { data: topic } = useQuery(topicQuery(useRouteName()));
  return topic && <DataGrid label="Partitions" columns={COLUMNS} rows={topic.partitionDetails} />;
}
