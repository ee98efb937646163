import { ListChecks } from "lucide-react";
import { paths } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Banner } from "@/components/ui/banner";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { TONES, type Tone } from "@/components/ui/tones";
import { formatCount, plural } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import type { Reload } from "@/lib/schemas/audit";
import { OffsetProgress } from "./offset-progress";
import { describeRange, rangeQueryOf } from "./range-in-url";

const STATES: Record<Reload["state"], { label: string; tone: Tone }> = {
  reloading: { label: "Reloading", tone: "info" },
  restoring: { label: "Restoring older versions", tone: "info" },
  done: { label: "Done", tone: "good" },
  incomplete: { label: "Incomplete", tone: "bad" },
};

export function ReloadCard({ job, reload }: { job: string; reload: Reload }) {
  const { range, counts, endedAt, waitingFor, losses, offsets, offsetsRead } = reload;
  const { label, tone } = STATES[reload.state];
  const verify = (
    <ButtonLink
      variant="ghost"
      icon={ListChecks}
      href={`${paths.job(job, "verify")}?${rangeQueryOf(range, true)}`}
    >
      Verify this range
    </ButtonLink>
  );
  return (
    <Section
      framed
      title={describeRange(range)}
      note={`Started ${formatTime(reload.startedAt)}, with revision ${reload.revision}`}
      action={endedAt !== null && verify}
    >
      {endedAt === null && (
        <OffsetProgress label={label} offsetsRead={offsetsRead} offsets={offsets} />
      )}
      <p className="tabular-nums">
        {endedAt !== null && (
          <span className="mr-2">
            <Badge tone={tone} icon={TONES[tone].icon}>
              {label}
            </Badge>
          </span>
        )}
        {plural(counts.records, "record")} read again: {plural(counts.rowsWritten, "row")} written,{" "}
        {formatCount(counts.rowsRemoved)} removed, {plural(counts.deadLetters, "dead letter")},{" "}
        {formatCount(counts.skipped)} skipped.
        {counts.restored > 0 &&
          ` ${plural(counts.restored, "record")} of the removed keys written again.`}
      </p>
      {waitingFor && (
        <Banner tone="warn" title="Waiting, and trying again.">
          {waitingFor}
        </Banner>
      )}
      {losses.length > 0 && <Banner tone="bad">{losses.join("\n")}</Banner>}
    </Section>
  );
}
