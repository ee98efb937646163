"use client";

import { useQuery } from "@tanstack/react-query";
import { Ledger } from "@/components/repair/ledger";
import { Age } from "@/components/ui/age";
import { Figure, Figures } from "@/components/ui/figures";
import { Section } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { formatCount, formatMeasure, formatMilliseconds } from "@/lib/format/numbers";
import { jobMetricsQuery } from "@/lib/queries/jobs";
import type { Job } from "@/lib/schemas/jobs";
import { JobCharts } from "./job-charts";
import { JobRoute } from "./job-route";
import { PartitionLag } from "./partition-lag";
import { useJob } from "./use-job";

export function OverviewTab() {
  const job = useJob();
  const metrics = useQuery(jobMetricsQuery(job.name));
  return (
    <>
      <JobRoute job={job} />
      <JobFigures job={job} />
      <Ledger job={job} />
      <QueryView query={metrics} subject="the charts">
        {(data) => <JobCharts metrics={data} />}
      </QueryView>
      <Section title="Lag per partition">
        <PartitionLag partitions={job.partitions} />
      </Section>
    </>
  );
}

function JobFigures({ job }: { job: Job }) {
  const { counts, batchLatencyMs: latency, lastWriteAt } = job;
  return (
    <Figures>
      <Figure
        label="Rows/s"
        note={
          lastWriteAt === null ? (
            "No write seen yet"
          ) : (
            <>
              Last write <Age since={lastWriteAt} />
            </>
          )
        }
      >
        {formatMeasure(job.rowsPerSecond)}
      </Figure>
      <Figure label="Lag" note={job.lag === 0 ? "Caught up" : "Records still to read"}>
        {formatCount(job.lag)}
      </Figure>
      <Figure
        label="Batch latency, p99"
        note={
          latency
            ? `p50 ${formatMilliseconds(latency.p50)} · p95 ${formatMilliseconds(latency.p95)}`
            : "No batch in the last minute"
        }
      >
        {formatMilliseconds(latency?.p99)}
      </Figure>
      <Figure label="Rows written" note="A record can make several">
        {formatCount(counts?.rows)}
      </Figure>
    </Figures>
  );
}
