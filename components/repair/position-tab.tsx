"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useJob } from "@/components/jobs/use-job";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { QueryView } from "@/components/ui/query-view";
import { positionQuery, usePreviewMove } from "@/lib/queries/repair";
import { ConfirmMove } from "./confirm-move";
import { MoveForm } from "./move-form";
import { RecoverForm } from "./recover-form";

export function PositionTab() {
  const job = useJob();
  const query = useQuery(positionQuery(job.name));
  const preview = usePreviewMove(job.name);
  const [hasMoved, setMoved] = useState(false);

  return (
    <QueryView query={query} subject="the position">
      {(position) => {
        const Choices = position.losses.length > 0 ? RecoverForm : MoveForm;
        return (
          <>
            {hasMoved && preview.isIdle && (
              <Banner tone="good">The position has moved, and the timeline says how.</Banner>
            )}
            <ErrorBanner error={preview.error} />
            {preview.isSuccess && (
              <ConfirmMove
                job={job}
                move={preview.variables}
                plan={preview.data}
                onClose={(isMoved) => {
                  setMoved(isMoved);
                  preview.reset();
                }}
              />
            )}
            {/* Hidden rather than removed, so that Back finds what was typed. */}
            <div className={preview.isSuccess ? "hidden" : "contents"}>
              <Choices position={position} isBusy={preview.isPending} onPreview={preview.mutate} />
            </div>
          </>
        );
      }}
    </QueryView>
  );
}
