import { ArrowRight } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { paths } from "@/components/shell/paths";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { formatCount, formatMeasure, formatMilliseconds } from "@/lib/format/numbers";
import type { Job } from "@/lib/schemas/jobs";
import { JobStateBadge } from "./job-state";

const COLUMNS: GridColumn<Job>[] = [
  {
    header: "Job",
    width: 140,
    grows: true,
    code: true,
    cell: ({ name }) => (
      <Link href={paths.job(name)} prefetch={false} className="link">
        {name}
      </Link>
    ),
  },
  { header: "State", width: 112, cell: (job) => <JobStateBadge state={job.state} /> },
  {
    header: "Topic to table",
    minor: true,
    width: 260,
    grows: true,
    code: true,
    cell: ({ spec: { source }, table }) => (
      <span className="text-muted">
        {source.topics.concat(source.pattern ?? []).join(", ")}
        <ArrowRight aria-label="to" className="mx-1.5 inline size-3 text-faint" />
        {table}
      </span>
    ),
  },
  {
    header: "Rows/s",
    minor: true,
    width: 90,
    numeric: true,
    cell: (job) => formatMeasure(job.rowsPerSecond),
  },
  { header: "Lag", width: 104, numeric: true, cell: (job) => formatCount(job.lag) },
  {
    header: "Batch p99",
    minor: true,
    width: 100,
    numeric: true,
    cell: (job) => formatMilliseconds(job.batchLatencyMs?.p99),
  },
  {
    header: "Dead letters",
    minor: true,
    width: 108,
    numeric: true,
    cell: ({ name, counts }) =>
      counts?.deadLetters ? (
        <Link href={paths.job(name, "dead-letters")} prefetch={false} className="link text-warn">
          {formatCount(counts.deadLetters)}
        </Link>
      ) : (
        formatCount(counts?.deadLetters)
      ),
  },
];

export function JobGrid({ jobs, footer }: { jobs: Job[]; footer?: ReactNode }) {
  const router = useRouter();
  return (
    <DataGrid
      label="Jobs"
      columns={COLUMNS}
      rows={jobs}
      onOpen={(job) => router.push(paths.job(job.name))}
      footer={footer}
    />
  );
}
