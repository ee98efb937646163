import { ArrowRight } from "lucide-react";
import type { Job } from "@/lib/schemas/jobs";
import { TableLink, TopicLinks } from "./end-links";

/** Where a job reads and writes. */
export function JobRoute({ job: { spec, topics, table } }: { job: Job }) {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <TopicLinks topics={topics} pattern={spec.source.pattern} />
      <ArrowRight aria-label="to" className="text-faint" />
      <TableLink table={table} />
    </div>
  );
}
