"use client";

import { useQuery } from "@tanstack/react-query";
import { Pause, Pencil, Play } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { paths } from "@/components/shell/paths";
import { useRouteName } from "@/components/shell/use-route-name";
import { QueryTableLink } from "@/components/tables/query-table-link";
import { Badge } from "@/components/ui/badge";
import { ErrorBanner } from "@/components/ui/banner";
import { Button, ButtonLink } from "@/components/ui/button";
import { DeleteButton } from "@/components/ui/delete-button";
import { LinkTabs } from "@/components/ui/link-tabs";
import { Page } from "@/components/ui/page";
import { QueryView, unlessGone } from "@/components/ui/query-view";
import { formatCount } from "@/lib/format/numbers";
import { jobQuery, useDeleteJob, useSetJobPaused } from "@/lib/queries/jobs";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import type { Job } from "@/lib/schemas/jobs";
import { JobReason, JobStateBadge } from "./job-state";
import { MissingFields } from "./missing-fields";

/** The header that a job's tabs share. */
export function JobFrame({ children }: { children: ReactNode }) {
  const name = useRouteName();
  const pathname = usePathname();
  const query = useQuery(jobQuery(name));
  const pausing = useSetJobPaused(name);
  const job = unlessGone(query);
  const isStopped = job?.state === "paused" || job?.state === "pausing" || job?.state === "halted";
  const deadLetters = job?.counts?.deadLetters ?? 0;

  const tabs = [
    { label: "Overview", href: paths.job(name) },
    {
      label: "Dead letters",
      href: paths.job(name, "dead-letters"),
      badge: deadLetters > 0 && <Badge tone="warn">{formatCount(deadLetters)}</Badge>,
    },
    { label: "Timeline", href: paths.job(name, "timeline") },
    { label: "Verify", href: paths.job(name, "verify") },
    { label: "Trace", href: paths.job(name, "trace") },
    { label: "Reload", href: paths.job(name, "reload") },
    { label: "Position", href: paths.job(name, "position") },
    { label: "Spec", href: paths.job(name, "spec") },
  ];

  const actions = job && (
    <>
      <DeleteJobButton job={job} />
      <ButtonLink icon={Pencil} href={paths.job(name, "edit")}>
        Edit
      </ButtonLink>
      <Button
        icon={isStopped ? Play : Pause}
        busy={pausing.isPending}
        className="w-22"
        onClick={() => pausing.mutate(!isStopped)}
      >
        {isStopped ? "Resume" : "Pause"}
      </Button>
      <QueryTableLink tableName={job.table} />
    </>
  );

  const positionLink = pathname !== paths.job(name, "position") && (
    <ButtonLink href={paths.job(name, "position")}>Check its position</ButtonLink>
  );

  return (
    <Page
      title={name}
      parent={{ label: "Jobs", href: paths.jobs }}
      status={
        <span role="status" aria-label="State" className="flex">
          {job && <JobStateBadge state={job.state} />}
        </span>
      }
      actions={actions}
      tabs={<LinkTabs tabs={tabs} />}
    >
      <QueryView query={query} subject="the job">
        {(loaded) => (
          <>
            <ErrorBanner error={pausing.error} />
            <JobReason job={loaded} action={loaded.state === "halted" && positionLink} />
            <MissingFields job={loaded} />
            {children}
          </>
        )}
      </QueryView>
    </Page>
  );
}

function DeleteJobButton({ job: { name, table } }: { job: Job }) {
  const router = useRouter();
  const deletion = useDeleteJob(name);
  return (
    <DeleteButton
      noun="job"
      name={name}
      deletion={deletion}
      onDeleted={() => router.replace(paths.jobs)}
    >
      <p>The job stops and forgets its position, so a new one would start afresh.</p>
      <p className="wrap-anywhere">
        The table <span className="code">{table}</span>, its rows and the dead letters in{" "}
        <span className="code">{deadLetterTopicOfJob(name)}</span> are kept.
      </p>
    </DeleteButton>
  );
}
