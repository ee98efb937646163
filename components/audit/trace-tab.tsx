"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useJob } from "@/components/jobs/use-job";
import { ErrorBanner } from "@/components/ui/banner";
import { EmptyState } from "@/components/ui/empty-state";
import { Toolbar } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { Segmented } from "@/components/ui/toggles";
import { changeUrl } from "@/components/ui/use-url-state";
import { type TraceStart, traceQuery } from "@/lib/queries/audit";
import { RecordForm, RowForm } from "./trace-forms";
import { TraceResult } from "./trace-result";

const DIRECTIONS = [
  { value: "record", label: "From a record" },
  { value: "row", label: "From a row" },
] as const;

const NO_START = { topic: null, partition: null, offset: null, generation: null, key: null };

function startIn(search: URLSearchParams): TraceStart | null {
  const [key, topic, offset] = [search.get("key"), search.get("topic"), search.get("offset")];
  if (key) return { key };
  if (!topic || !offset) return null;
  const generation = search.get("generation") ?? undefined;
  return { topic, partition: search.get("partition") ?? "0", offset, generation };
}

export function TraceTab() {
  const { name } = useJob();
  const client = useQueryClient();
  const search = useSearchParams();
  const asked = startIn(search);
  const direction = search.has("key") ? "row" : "record";
  const StartForm = direction === "row" ? RowForm : RecordForm;

  function trace(start: TraceStart) {
    if (JSON.stringify(start) === JSON.stringify(asked))
      void client.resetQueries(traceQuery(name, start));
    else changeUrl({ ...NO_START, ...start });
  }

  return (
    <>
      <Toolbar>
        <Segmented
          label="Start"
          options={DIRECTIONS}
          value={direction}
          onChange={(chosen) => changeUrl({ ...NO_START, key: chosen === "row" ? "" : null })}
        />
        <StartForm key={JSON.stringify(asked)} asked={asked} onTrace={trace} />
      </Toolbar>
      {asked ? (
        <AskedTrace job={name} start={asked} />
      ) : (
        <EmptyState icon={Route} title="Follow one record the whole way">
          From a record to its rows, or to the reason that it has none. From a row's key to the
          record that made it.
        </EmptyState>
      )}
    </>
  );
}

function AskedTrace({ job, start }: { job: string; start: TraceStart }) {
  const { data, error } = useQuery(traceQuery(job, start));
  if (error) return <ErrorBanner error={error} />;
  return data ? <TraceResult job={job} trace={data} /> : <Skeleton />;
}
