"use client";

import { useQuery } from "@tanstack/react-query";
import { JobReason } from "@/components/jobs/job-state";
import { NewJobLink } from "@/components/jobs/new-job-link";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { Figure, Figures } from "@/components/ui/figures";
import { Page, Section } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { formatCount, formatMeasure, plural, sumOfKnown } from "@/lib/format/numbers";
import { jobsQuery } from "@/lib/queries/jobs";
import type { Job } from "@/lib/schemas/jobs";
import { GettingStarted } from "./getting-started";
import { Pipeline } from "./pipeline";

/** Connection problems come first of all: the shell shows them above every screen. */
export function OverviewPage() {
  const query = useQuery(jobsQuery);
  return (
    <Page title="Overview" actions={Boolean(query.data?.length) && <NewJobLink />}>
      <QueryView query={query} subject="the jobs">
        {(jobs) =>
          jobs.length === 0 ? (
            <GettingStarted />
          ) : (
            <>
              <Trouble jobs={jobs} />
              <Totals jobs={jobs} />
              <Section title="Pipelines">
                <ul className="divide-y rounded-lg border">
                  {jobs.map((job) => (
                    <Pipeline key={job.name} job={job} />
                  ))}
                </ul>
              </Section>
            </>
          )
        }
      </QueryView>
    </Page>
  );
}

function Trouble({ jobs }: { jobs: Job[] }) {
  const troubled = ["halted", "waiting"].flatMap((state) =>
    jobs.filter((job) => job.state === state),
  );
  if (troubled.length === 0) return null;
  return (
    <Section title="Needs attention">
      {troubled.map((job) => (
        <JobReason
          key={job.name}
          job={job}
          action={<ButtonLink href={paths.job(job.name)}>Open job</ButtonLink>}
        />
      ))}
    </Section>
  );
}

function Totals({ jobs }: { jobs: Job[] }) {
  const running = jobs.filter((job) => job.state === "running");
  const deadLetters = sumOfKnown(jobs.map((job) => job.counts?.deadLetters));
  return (
    <Figures>
      <Figure label="Running" note={`of ${plural(jobs.length, "job")}`}>
        {formatCount(running.length)}
      </Figure>
      <Figure label="Rows/s" note="Over running jobs">
        {formatMeasure(sumOfKnown(running.map((job) => job.rowsPerSecond)))}
      </Figure>
      <Figure label="Lag" note="Records still to read">
        {formatCount(sumOfKnown(jobs.map((job) => job.lag)))}
      </Figure>
      <Figure label="Dead letters" note="Records set aside" tone={deadLetters ? "warn" : undefined}>
        {formatCount(deadLetters)}
      </Figure>
    </Figures>
  );
}
