import { RefreshCw } from "lucide-react";
import { paths } from "@/components/shell/paths";
import { Banner } from "@/components/ui/banner";
import { ButtonLink } from "@/components/ui/button";
import { Figure, Figures } from "@/components/ui/figures";
import { formatCount, plural } from "@/lib/format/numbers";
import type { Verification } from "@/lib/queries/audit";
import type { VerifyCounts } from "@/lib/schemas/audit";
import { Findings } from "./findings";
import { Notes } from "./notes";
import { OffsetProgress } from "./offset-progress";
import { type RangeText, rangeQueryOf } from "./range-in-url";

const FIGURES: { count: keyof VerifyCounts; label: string; note: string; isFault?: true }[] = [
  { count: "matches", label: "Match", note: "in every value" },
  { count: "replaced", label: "Replaced", note: "by a newer record" },
  { count: "deadLetters", label: "Dead letters", note: "found in their topic" },
  { count: "skipped", label: "Skipped", note: "make no row" },
  { count: "missing", label: "Missing", note: "have no row", isFault: true },
  { count: "different", label: "Different", note: "from their row", isFault: true },
  { count: "unexplainedRows", label: "Unexplained", note: "rows of no record", isFault: true },
];

const faultsIn = ({ missing, different, unexplainedRows }: VerifyCounts) =>
  missing + different + unexplainedRows;

interface Props {
  job: string;
  range: RangeText;
  verification: Verification;
  isRunning: boolean;
}

export function VerifyResult(props: Props) {
  const { findings, progress } = props.verification;
  const { counts } = progress;
  return (
    <>
      <Verdict {...props} />
      <Figures>
        {FIGURES.map(({ count, label, note, isFault }) => (
          <Figure
            key={count}
            label={label}
            note={note}
            tone={isFault && counts[count] > 0 ? "bad" : undefined}
          >
            {formatCount(counts[count])}
          </Figure>
        ))}
      </Figures>
      <Notes notes={progress.notes} />
      {findings.length > 0 && (
        <Findings job={props.job} findings={findings} total={faultsIn(counts)} />
      )}
    </>
  );
}

function Verdict({ job, range, verification: { progress }, isRunning }: Props) {
  const { counts, offsetsRead, offsets } = progress;
  const records = plural(counts.records, "record");
  if (isRunning) {
    const label = offsetsRead < offsets ? "Verifying" : "Looking for later records";
    return <OffsetProgress label={label} offsetsRead={offsetsRead} offsets={offsets} />;
  }
  if (progress.type === "failed")
    return (
      <Banner tone="bad" title={`Failed after ${records}.`}>
        {progress.message}
      </Banner>
    );
  if (progress.type === "progress")
    return (
      <Banner tone="warn" title={`Stopped after ${records}.`}>
        The rest of the range is not verified.
      </Banner>
    );

  if (faultsIn(counts) > 0) {
    const reload = (
      <ButtonLink
        icon={RefreshCw}
        href={`${paths.job(job, "reload")}?${rangeQueryOf(range, true)}`}
      >
        Preview a reload
      </ButtonLink>
    );
    return (
      <Banner tone="bad" title="The table does not agree with the topic." action={reload}>
        {`${plural(faultsIn(counts), "fault")} in ${records}, judged by the job's current spec.`}
      </Banner>
    );
  }
  if (counts.undecided > 0)
    return (
      <Banner
        tone="warn"
        title="No verdict."
      >{`${formatCount(counts.undecided)} of ${records} could not be judged.`}</Banner>
    );
  if (counts.records === 0)
    return (
      <Banner tone="info" title="Nothing to verify.">
        The job has read no record in this range.
      </Banner>
    );
  return (
    <Banner tone="good" title="The table agrees with the topic.">
      {`${records} accounted for.`}
    </Banner>
  );
}
