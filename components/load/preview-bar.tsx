import { LoaderCircle, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { kindOf } from "@/lib/errors";
import { formatCount, plural } from "@/lib/format/numbers";
import type { Preview } from "@/lib/schemas/preview";
import { transformAt } from "./problem-place";
import type { PreviewState } from "./use-preview";

/** Stays in view, so that a change anywhere in the form shows its outcome or its error. */
export function PreviewBar({
  state: { preview, error, isCurrent, sampleAgain },
  action,
  children,
}: {
  state: PreviewState;
  action?: ReactNode;
  /** What stands in the way of the action. */
  children?: ReactNode;
}) {
  const transform = transformAt(error);
  const retry = kindOf(error) !== "invalid" && (
    <Button icon={RefreshCw} onClick={sampleAgain}>
      Try again
    </Button>
  );
  return (
    <div className="sticky bottom-0 z-10 flex flex-col gap-2 border-t bg-surface py-3">
      {transform === null ? (
        <ErrorBanner error={error} action={retry} />
      ) : (
        <Banner tone="warn">{`The preview waits for transform ${transform + 1}. Finish, fix or remove it.`}</Banner>
      )}
      {children}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        {action}
        {preview && !error && <Outcome preview={preview} />}
        {preview && error && <p className="text-muted">The preview shown is an earlier one.</p>}
        {!isCurrent && !error && (
          <LoaderCircle aria-label="Sampling" className="animate-spin text-faint" />
        )}
      </div>
    </div>
  );
}

function Outcome({ preview: { sampled, outcome } }: { preview: Preview }) {
  return (
    <output aria-label="Outcome" className="text-muted tabular-nums">
      From {plural(sampled, "sampled record")}:{" "}
      <span className="font-semibold text-ink">{plural(outcome.rows, "row")}</span>,{" "}
      <span className={outcome.deadLetters > 0 ? "font-semibold text-warn" : undefined}>
        {plural(outcome.deadLetters, "dead letter")}
      </span>
      , {formatCount(outcome.skipped)} skipped.
    </output>
  );
}
