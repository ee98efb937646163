"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Eye, RefreshCw } from "lucide-react";
import { useJob } from "@/components/jobs/use-job";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { reloadPreviewQuery, reloadsQuery } from "@/lib/queries/audit";
import { RangeForm } from "./range-form";
import { isSameRange, putRangeInUrl, type RangeText, useRangeInUrl } from "./range-in-url";
import { ReloadCard } from "./reload-card";
import { ReloadPreview } from "./reload-preview";

export function ReloadTab() {
  const { name } = useJob();
  const client = useQueryClient();
  const { range, isAsked } = useRangeInUrl();
  const reloads = useQuery(reloadsQuery(name));

  function preview(next: RangeText) {
    if (isAsked && isSameRange(next, range))
      void client.resetQueries(reloadPreviewQuery(name, range));
    else putRangeInUrl(next);
  }

  return (
    <>
      <RangeForm key={JSON.stringify(range)} asked={range} onSubmit={preview}>
        <Button type="submit" icon={Eye}>
          Preview
        </Button>
      </RangeForm>
      {isAsked && (
        <ReloadPreview job={name} range={range} onStarted={() => putRangeInUrl(range, false)} />
      )}
      <QueryView query={reloads} subject="the reloads">
        {(list) =>
          list.length > 0 || isAsked ? (
            list.map((reload) => <ReloadCard key={reload.id} job={name} reload={reload} />)
          ) : (
            <EmptyState icon={RefreshCw} title="Load a range again">
              After a mapping bug, fix the job's spec and reload the records that it affected. The
              job keeps running, and nothing changes until you have seen the preview.
            </EmptyState>
          )
        }
      </QueryView>
    </>
  );
}
