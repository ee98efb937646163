"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ListChecks, Play, Square } from "lucide-react";
import { useJob } from "@/components/jobs/use-job";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { verifyQuery } from "@/lib/queries/audit";
import { RangeForm } from "./range-form";
import { isSameRange, putRangeInUrl, type RangeText, useRangeInUrl } from "./range-in-url";
import { VerifyResult } from "./verify-result";

export function VerifyTab() {
  const { name } = useJob();
  const client = useQueryClient();
  const { range, isAsked } = useRangeInUrl();
  const options = verifyQuery(name, range);
  const { data, error, isFetching, refetch } = useQuery({ ...options, enabled: isAsked });

  function verify(next: RangeText) {
    if (isAsked && isSameRange(next, range)) void refetch();
    else putRangeInUrl(next);
  }

  return (
    <>
      <RangeForm key={JSON.stringify(range)} asked={range} onSubmit={verify}>
        <Button type="submit" variant="primary" icon={Play} busy={isFetching}>
          Verify
        </Button>
        {isFetching && data && (
          <Button icon={Square} onClick={() => client.cancelQueries(options)}>
            Stop
          </Button>
        )}
      </RangeForm>
      <ErrorBanner error={error} />
      {!isAsked && (
        <EmptyState icon={ListChecks} title="Check the table against the topic">
          Verify reads the records again, compares every value with its row, and lists what is
          missing or different. It changes nothing, and the job keeps running.
        </EmptyState>
      )}
      {isAsked && !error && !data && <Skeleton />}
      {isAsked && !error && data && (
        <VerifyResult job={name} range={range} verification={data} isRunning={isFetching} />
      )}
    </>
  );
}
