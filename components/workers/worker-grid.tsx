import { CircleCheck, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { JobStateBadge } from "@/components/jobs/job-state";
import { paths } from "@/components/shell/paths";
import { Age } from "@/components/ui/age";
import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Sentence } from "@/components/ui/sentence";
import type { WorkerSummary } from "@/lib/schemas/workers";

const COLUMNS: GridColumn<WorkerSummary>[] = [
  {
    header: "Worker",
    width: 170,
    grows: true,
    wraps: true,
    cell: ({ id, isLocal, startedAt }) => (
      <>
        <div className="code">{id}</div>
        <div className="text-muted text-xs">
          {isLocal ? "Started by the console" : "Joined"} <Age since={startedAt} />
        </div>
      </>
    ),
  },
  {
    header: "State",
    width: 116,
    minor: true,
    cell: ({ isSilent }) =>
      isSilent ? (
        <Badge tone="warn" icon={TriangleAlert}>
          Silent
        </Badge>
      ) : (
        <Badge tone="good" icon={CircleCheck}>
          Answering
        </Badge>
      ),
  },
  { header: "Last heard", width: 104, minor: true, cell: ({ heardAt }) => <Age since={heardAt} /> },
  {
    header: "Holds",
    width: 180,
    grows: true,
    wraps: true,
    cell: (worker) => <Holdings {...worker} />,
  },
];

export function WorkerGrid({ workers }: { workers: WorkerSummary[] }) {
  return (
    <DataGrid
      label="Workers"
      columns={COLUMNS}
      rows={workers}
      footer={
        workers.some(({ isSilent }) => isSilent) &&
        "A silent worker has ended, or is cut off from the console and still working. Kafka gives the partitions of one that has ended to the others."
      }
    />
  );
}

function Holdings({ jobs, isSilent }: WorkerSummary) {
  if (jobs.length === 0) return <span className="text-muted">No jobs</span>;
  return (
    <ul className="flex flex-col gap-1.5">
      {jobs.map(({ name, state, reason, partitions }) => (
        <li key={name}>
          <div className="flex flex-wrap items-center gap-x-2">
            <Link href={paths.job(name)} className="font-medium hover:underline">
              {name}
            </Link>
            {isSilent ? (
              <span className="text-muted text-xs">when last heard</span>
            ) : (
              <JobStateBadge state={state} />
            )}
            <span className="code text-muted">{describePartitions(partitions)}</span>
          </div>
          {reason && (
            <div className="text-muted text-xs">
              <Sentence text={reason} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

function describePartitions(partitions: WorkerSummary["jobs"][number]["partitions"]): string {
  const topics = [...new Set(partitions.map(({ topic }) => topic))];
  const numbersIn = (topic: string) =>
    partitions.filter((place) => place.topic === topic).map(({ partition }) => partition);
  return (
    topics.map((topic) => `${topic} [${numbersIn(topic).join(", ")}]`).join("; ") || "no partitions"
  );
}
