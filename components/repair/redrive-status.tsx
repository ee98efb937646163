import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import type { Redrive } from "@/lib/queries/repair";

/** The running redrive, or how the last one ended. */
export function RedriveStatus({ redrive }: { redrive: Redrive }) {
  const { progress, isRunning, hasEnded, error, stop } = redrive;
  if (isRunning) {
    return (
      <Banner tone="info" title="Redriving…" action={<Button onClick={stop}>Stop</Button>}>
        {progress?.message}
      </Banner>
    );
  }
  if (!hasEnded) return <ErrorBanner error={error} />;
  if (progress?.type !== "done") {
    return (
      <Banner tone="info" title="Stopped.">
        The batch in flight is finished, and the rest stay dead letters.
      </Banner>
    );
  }
  const isClean = progress.deadLetters + progress.deferred === 0;
  return <Banner tone={isClean ? "good" : "warn"}>{progress.message}</Banner>;
}
