import { ArrowRight } from "lucide-react";
import { RecordContents } from "@/components/records/payload";
import { paths } from "@/components/shell/paths";
import { Banner } from "@/components/ui/banner";
import { ButtonLink } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/page";
import type { Tone } from "@/components/ui/tones";
import { formatCount } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import type { Trace, TracedRow } from "@/lib/schemas/audit";
import { Differences } from "./differences";
import { rangeQueryOf } from "./range-in-url";
import { tracePath } from "./trace-path";

const OUTCOMES: Record<Trace["outcome"], { title: string; tone: Tone }> = {
  matches: { title: "Matches.", tone: "good" },
  replaced: { title: "Replaced.", tone: "info" },
  "dead-letter": { title: "Dead letter.", tone: "warn" },
  skipped: { title: "Skipped.", tone: "info" },
  missing: { title: "Missing.", tone: "bad" },
  different: { title: "Different.", tone: "bad" },
  undecided: { title: "Undecided.", tone: "warn" },
  "not-read-yet": { title: "Not read yet.", tone: "info" },
  "no-record": { title: "No record.", tone: "warn" },
  "no-row": { title: "No row.", tone: "warn" },
  "no-origin": { title: "No origin.", tone: "warn" },
};

function nextStepOf(job: string, { outcome, origin, replacedBy }: Trace) {
  if (replacedBy) return { label: "Trace that record", href: tracePath(job, replacedBy) };
  if (outcome === "dead-letter")
    return { label: "Dead letters", href: paths.job(job, "dead-letters") };
  if (!origin) return null;
  const { topic, partition, offset } = origin;
  const query = rangeQueryOf({ topic, partition, firstOffset: offset, lastOffset: offset }, true);
  if (outcome === "undecided")
    return { label: "Verify this offset", href: `${paths.job(job, "verify")}?${query}` };
  if (outcome === "missing" || outcome === "different")
    return { label: "Preview a reload", href: `${paths.job(job, "reload")}?${query}` };
  return null;
}

export function TraceResult({ job, trace }: { job: string; trace: Trace }) {
  const { outcome, message, origin, record, rows, rowCount } = trace;
  const step = nextStepOf(job, trace);
  const action = step && (
    <ButtonLink icon={ArrowRight} href={step.href}>
      {step.label}
    </ButtonLink>
  );
  return (
    <>
      <Banner {...OUTCOMES[outcome]} action={action}>
        {message}
      </Banner>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        {origin && record && (
          <Section title="Record" framed>
            <Facts>
              <Fact label="Origin">
                <span className="code">{origin.topic}</span>, partition {origin.partition}, offset{" "}
                {origin.offset}
              </Fact>
              <Fact label="Time">{formatTime(record.timestamp, "millisecond")}</Fact>
            </Facts>
            <RecordContents record={record} />
          </Section>
        )}
        <div className="flex min-w-0 flex-col gap-4">
          {rows.map((row, index) => (
            <RowCard
              // biome-ignore lint/suspicious/noArrayIndexKey: the list is only ever replaced whole
              key={index}
              title={rowCount > 1 ? `Row ${index + 1} of ${formatCount(rowCount)}` : "Row"}
              row={row}
            />
          ))}
        </div>
      </div>
    </>
  );
}

function RowCard({ title, row }: { title: string; row: TracedRow }) {
  return (
    <Section title={title} note="as the table holds it" framed>
      <Differences differences={row.differences} />
      <div className="code">
        <Facts>
          {row.cells.map(({ column, value }) => (
            <Fact key={column} label={column}>
              {value === "null" ? <span className="text-faint italic">NULL</span> : value}
            </Fact>
          ))}
        </Facts>
      </div>
    </Section>
  );
}
