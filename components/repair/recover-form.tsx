import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { Sentence } from "@/components/ui/sentence";
import type { MoveChoices } from "./move-form";
import { PositionGrid } from "./position-grid";

/** The ways on from an expired position or a re-created topic. */
export function RecoverForm({ position, isBusy, onPreview }: MoveChoices) {
  const continueFrom = (to: "beginning" | "end") => onPreview({ action: "recover", to });
  return (
    <>
      <Section title="Kafka no longer holds this job's position" framed>
        {position.losses.map((loss) => (
          <p key={loss} className="wrap-anywhere">
            <Sentence text={loss} />
          </p>
        ))}
        <p className="text-muted">
          Stored rows stay. Choose where the job continues; you see the consequences first.
        </p>
        <div className="flex flex-wrap gap-2 py-1">
          <Button variant="primary" disabled={isBusy} onClick={() => continueFrom("beginning")}>
            From the earliest that Kafka holds
          </Button>
          <Button disabled={isBusy} onClick={() => continueFrom("end")}>
            From the end
          </Button>
        </div>
      </Section>
      <PositionGrid label="Positions" partitions={position.partitions} />
    </>
  );
}
