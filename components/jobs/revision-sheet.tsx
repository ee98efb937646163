import { Undo2 } from "lucide-react";
import { useState } from "react";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { useRollBackJob } from "@/lib/queries/jobs";
import type { Revision } from "@/lib/schemas/job-files";
import type { Job } from "@/lib/schemas/jobs";
import { SpecDiff } from "./spec-diff";

/** What a revision changed, and what rolling back to it would change. */
export function RevisionSheet({
  job,
  shown,
  previous,
  onClose,
}: {
  job: Job;
  shown: Revision;
  previous: Revision | undefined;
  onClose: () => void;
}) {
  const rollBack = useRollBackJob(job.name);
  // The difference that the user agrees to is against this revision, whatever later polls bring.
  const [seen, setSeen] = useState(job);

  function compareAgain() {
    setSeen(job);
    rollBack.reset();
  }

  return (
    <Dialog title={`Revision ${shown.revision}`} place="side" onClose={onClose}>
      {shown.revision < seen.revision && (
        <Section title="Rolling back" note={`From revision ${seen.revision} to this one.`}>
          <SpecDiff before={seen.spec} after={shown.spec} />
          <p className="text-muted">
            This makes a new revision, and the job continues from its position. Stored rows and
            added columns stay as they are.
          </p>
          <ErrorBanner
            error={rollBack.error}
            action={
              job.revision > seen.revision && <Button onClick={compareAgain}>Compare again</Button>
            }
          />
          <Button
            variant="primary"
            icon={Undo2}
            busy={rollBack.isPending}
            className="self-start"
            onClick={() =>
              rollBack.mutate(
                { to: shown.revision, revision: seen.revision },
                { onSuccess: onClose },
              )
            }
          >
            Roll back to revision {shown.revision}
          </Button>
        </Section>
      )}
      <Section
        title={previous ? "What it changed" : "Its spec"}
        note={previous && `From revision ${previous.revision}.`}
      >
        <SpecDiff before={previous?.spec ?? null} after={shown.spec} />
      </Section>
    </Dialog>
  );
}
