import { useState } from "react";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import type { GridColumn } from "@/components/ui/data-grid";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { Sentence } from "@/components/ui/sentence";
import { formatCount } from "@/lib/format/numbers";
import { useMovePosition } from "@/lib/queries/repair";
import type { Job } from "@/lib/schemas/jobs";
import type { Move, MovePlan } from "@/lib/schemas/repair";
import { PositionGrid } from "./position-grid";

const VERBS = { rewind: "Rewind the job", skip: "Skip ahead", recover: "Continue from there" };

const AFTER: GridColumn<MovePlan["partitions"][number]> = {
  header: "After",
  width: 130,
  numeric: true,
  cell: ({ position, after, trouble }) => (
    <span className={after === position && !trouble ? "text-faint" : "font-semibold text-accent"}>
      {formatCount(after)}
    </span>
  ),
};

/** Records that arrive while the operator reads the preview are not skipped. */
function asPreviewed(move: Move, { partitions }: MovePlan): Move {
  if (move.action !== "skip") return move;
  const offsets = partitions.map(({ topic, partition, after }) => ({
    topic,
    partition,
    offset: after,
  }));
  return { action: "skip", to: { offsets } };
}

function afterwards({ state }: Job, { action }: Move): string {
  if (state === "paused" || state === "pausing") return "The job stays paused.";
  if (state !== "halted") return "The job pauses for the move, and then resumes.";
  return action === "recover" ? "The halt ends." : "The job stays halted until you resume it.";
}

export function ConfirmMove({
  job,
  move,
  plan,
  onClose,
}: {
  job: Job;
  move: Move;
  plan: MovePlan;
  onClose: (isMoved: boolean) => void;
}) {
  const moving = useMovePosition(job.name);
  const [typed, setTyped] = useState("");
  const losesData = plan.neverRead > 0;
  const confirm = () => moving.mutate(asPreviewed(move, plan), { onSuccess: () => onClose(true) });

  return (
    <Form onSubmit={confirm}>
      <Section title="Consequences" note="Nothing has changed yet." framed>
        <ul className="wrap-anywhere list-disc space-y-1 pl-4">
          {plan.consequences.map((consequence) => (
            <li key={consequence}>
              <Sentence text={consequence} />
            </li>
          ))}
          {!plan.changesNothing && <li className="text-muted">{afterwards(job, move)}</li>}
        </ul>
        <ErrorBanner error={moving.error} />
        <div className="flex flex-wrap items-end gap-2 py-1">
          {losesData && (
            <TextField
              label="Type the job's name to confirm"
              className="w-64"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
          <Button
            type="submit"
            variant={losesData ? "danger" : "primary"}
            busy={moving.isPending}
            disabled={plan.changesNothing || (losesData && typed !== job.name)}
          >
            {VERBS[move.action]}
          </Button>
          <Button disabled={moving.isPending} onClick={() => onClose(false)}>
            Back
          </Button>
        </div>
      </Section>
      <PositionGrid
        label="Before and after"
        partitions={plan.partitions}
        positionHeader="Before"
        more={[AFTER]}
      />
    </Form>
  );
}
