import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { TableLink, TopicLinks } from "@/components/jobs/end-links";
import { JobStateBadge } from "@/components/jobs/job-state";
import { paths } from "@/components/shell/paths";
import { formatCount, formatMeasure } from "@/lib/format/numbers";
import type { Job } from "@/lib/schemas/jobs";

/** Topic, job and table, with the lag before the job and the rate after it. */
export function Pipeline({ job }: { job: Job }) {
  const isFlowing = job.state === "running" && Boolean(job.rowsPerSecond);
  return (
    <li className="grid items-center gap-x-2 gap-y-1 p-4 lg:grid-cols-[4fr_3fr_5fr_3fr_4fr] *:min-w-0">
      <div className="flex flex-col gap-1">
        <TopicLinks topics={job.topics} pattern={job.spec.source.pattern} />
      </div>
      <Flow isFlowing={isFlowing} figure={formatCount(job.lag)} unit="lag" />
      <Link
        href={paths.job(job.name)}
        prefetch={false}
        className="flex h-10 items-center justify-between gap-2 rounded-lg border border-line-strong bg-raised px-3 shadow-xs hover:border-accent"
      >
        <span className="code truncate font-medium">{job.name}</span>
        <JobStateBadge state={job.state} />
      </Link>
      <Flow isFlowing={isFlowing} figure={formatMeasure(job.rowsPerSecond)} unit="rows/s" />
      <TableLink table={job.table} />
    </li>
  );
}

function Flow({ isFlowing, figure, unit }: { isFlowing: boolean; figure: string; unit: string }) {
  const line = clsx("flex-1 border-current border-t max-lg:hidden", !isFlowing && "border-dashed");
  return (
    <div
      className={clsx(
        "flex items-center max-lg:pl-2",
        isFlowing ? "text-accent" : "text-line-strong",
      )}
    >
      <span className={line} />
      <span className="whitespace-nowrap px-2 text-muted text-xs tabular-nums">
        <span className="font-semibold text-ink">{figure}</span> {unit}
      </span>
      <span className={line} />
      <ChevronRight className="max-lg:order-first max-lg:rotate-90 lg:-ml-2" />
    </div>
  );
}
