import { RefreshCw } from "lucide-react";
import { ValueLine } from "@/components/records/payload";
import { paths } from "@/components/shell/paths";
import { Banner } from "@/components/ui/banner";
import { Button, ButtonLink } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Section } from "@/components/ui/page";
import { Sentence } from "@/components/ui/sentence";
import { formatCount, plural, UNKNOWN } from "@/lib/format/numbers";
import type { Preview } from "@/lib/schemas/preview";
import { StoredRows } from "./stored-rows";

type DeadLetter = Preview["deadLetters"][number];

export const describeOrigin = (origin: Pick<DeadLetter, "topic" | "partition" | "offset">) =>
  `offset ${origin.offset} of ${origin.topic} partition ${origin.partition}`;

const DEAD_LETTER_COLUMNS: GridColumn<DeadLetter>[] = [
  {
    header: "Reason",
    width: 300,
    grows: true,
    wraps: true,
    cell: (letter) => <Sentence text={letter.reason} />,
  },
  { header: "Field", minor: true, width: 120, code: true, cell: ({ field }) => field ?? UNKNOWN },
  {
    header: "Topic / partition / offset",
    width: 220,
    code: true,
    wraps: true,
    cell: ({ topic, partition, offset }) => `${topic} / ${partition} / ${offset}`,
  },
  {
    header: "Value",
    minor: true,
    width: 280,
    code: true,
    cell: (letter) => <ValueLine payload={letter.value} />,
  },
];

const firstOf = (shown: unknown[], total: number) =>
  shown.length < total ? `The first ${shown.length} of ${formatCount(total)}.` : undefined;

/** What the job would do with the sampled records. */
export function SampleOutcome({
  preview,
  onSampleAgain,
}: {
  preview: Preview;
  onSampleAgain: () => void;
}) {
  const { columns, rows, deadLetters, outcome, sampled } = preview;
  const [topic] = preview.spec.source.topics;
  return (
    <>
      <Section
        title="Rows as they would be stored"
        note={firstOf(rows, outcome.rows)}
        action={
          <Button variant="ghost" icon={RefreshCw} onClick={onSampleAgain}>
            Sample again
          </Button>
        }
      >
        {rows.length > 0 && <StoredRows columns={columns} rows={rows} />}
        {rows.length === 0 && sampled > 0 && (
          <Banner tone="warn">{`None of the ${plural(sampled, "sampled record")} makes a row. Check the format, the transforms, the types and the retention.`}</Banner>
        )}
        {sampled === 0 && (
          <Banner
            tone="info"
            action={topic && <ButtonLink href={paths.produce(topic)}>Produce records</ButtonLink>}
          >
            There are no records to sample yet. Produce a few, or go on: new fields add columns.
          </Banner>
        )}
      </Section>
      {deadLetters.length > 0 && (
        <Section title="Would become dead letters" note={firstOf(deadLetters, outcome.deadLetters)}>
          <DataGrid
            label="Would become dead letters"
            columns={DEAD_LETTER_COLUMNS}
            rows={deadLetters}
            heightClass="max-h-56"
          />
        </Section>
      )}
    </>
  );
}
