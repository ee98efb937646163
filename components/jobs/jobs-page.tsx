"use client";

import { useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterInput, matchesFilter } from "@/components/ui/filter-input";
import { Page, Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { useUrlText } from "@/components/ui/use-url-state";
import { formatCount, plural } from "@/lib/format/numbers";
import { jobsQuery } from "@/lib/queries/jobs";
import type { Job } from "@/lib/schemas/jobs";
import { JobGrid } from "./job-grid";
import { NewJobLink } from "./new-job-link";

export function JobsPage() {
  const jobs = useQuery(jobsQuery);
  return (
    <Page title="Jobs" actions={<NewJobLink />}>
      <QueryView query={jobs} subject="the jobs">
        {(list) => <JobList jobs={list} />}
      </QueryView>
    </Page>
  );
}

function JobList({ jobs }: { jobs: Job[] }) {
  const [filter, setFilter] = useUrlText("filter");
  if (jobs.length === 0) {
    return (
      <EmptyState icon={Workflow} title="No jobs yet" action={<NewJobLink />}>
        A job reads a topic and keeps a table up to date with it.
      </EmptyState>
    );
  }
  const matching = jobs.filter(({ name, state, spec, table, topics }) =>
    matchesFilter(filter, name, state, table, spec.source.pattern ?? "", ...topics),
  );
  return (
    <>
      <Toolbar>
        <FilterInput label="Filter jobs" value={filter} onChange={setFilter} />
      </Toolbar>
      <JobGrid
        jobs={matching}
        footer={filter && `${formatCount(matching.length)} of ${plural(jobs.length, "job")}`}
      />
    </>
  );
}
