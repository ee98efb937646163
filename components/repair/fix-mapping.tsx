import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { useMemo, useState } from "react";
import { useJob } from "@/components/jobs/use-job";
import { isUnfinished, transformAt } from "@/components/load/problem-place";
import { ValueLine } from "@/components/records/payload";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Section, Toolbar } from "@/components/ui/page";
import { Sentence } from "@/components/ui/sentence";
import { Segmented } from "@/components/ui/toggles";
import { useDebounced } from "@/components/ui/use-debounced";
import { formatCount } from "@/lib/format/numbers";
import { useEditJob } from "@/lib/queries/jobs";
import { redrivePreviewQuery } from "@/lib/queries/repair";
import type { DeadLetter, DeadLetters, LetterSelection } from "@/lib/schemas/repair";
import { MappingFields } from "./mapping-fields";
import { only } from "./origin";
import { RedriveOutlook } from "./redrive-outlook";

const TYPING_PAUSE_MS = 350;

type Scope = "letter" | "group" | "all";

/** Edits the job's mapping beside what one dead letter, or more, would become under it. */
export function FixMapping({
  letter,
  among,
  onRedrive,
  onClose,
}: {
  letter: DeadLetter;
  among: DeadLetters;
  onRedrive: (selection: LetterSelection) => void;
  onClose: () => void;
}) {
  // The revision that it was opened on, so that saving cannot undo someone else's edit.
  const [job] = useState(useJob());
  const [spec, setSpec] = useState(job.spec);
  const [scope, setScope] = useState<Scope>("group");
  const edit = useEditJob(job.name);

  const selection = useMemo(
    () =>
      ({ letter: only(letter), group: { group: letter.group }, all: { all: true } as const })[
        scope
      ],
    [letter, scope],
  );
  const settled = useDebounced(spec, TYPING_PAUSE_MS);
  const isWhole = !settled.transforms?.some(isUnfinished);
  const preview = useQuery({
    ...redrivePreviewQuery(job.name, { selection, spec: settled }),
    enabled: isWhole,
  });
  const isCurrent = isWhole && settled === spec && preview.isSuccess && !preview.isPlaceholderData;
  const isEdited = JSON.stringify(spec) !== JSON.stringify(job.spec);
  const save = (onSuccess: () => void) =>
    edit.mutate({ spec, revision: job.revision }, { onSuccess });

  const groupSize = among.groups.find(({ id }) => id === letter.group)?.count;
  const scopes = [
    { value: "letter", label: "This one" },
    { value: "group", label: groupSize ? `Its group (${formatCount(groupSize)})` : "Its group" },
    { value: "all", label: `All (${formatCount(among.total)})` },
  ] as const;

  return (
    <>
      <Banner tone="warn">
        <Sentence text={letter.reason} />
        <div className="code mt-1 text-muted">
          <ValueLine payload={letter.value} />
        </div>
      </Banner>
      <MappingFields spec={spec} onChange={setSpec} field={letter.field} error={preview.error} />
      <Section title="Preview" note="Nothing is written yet.">
        <Segmented label="Dead letters to try" value={scope} options={scopes} onChange={setScope} />
        {transformAt(preview.error) === null && <ErrorBanner error={preview.error} />}
        {preview.data && <RedriveOutlook preview={preview.data} isCurrent={isCurrent} />}
      </Section>
      <ErrorBanner error={edit.error} />
      <Toolbar>
        <div className="flex flex-wrap gap-2">
          <Button
            variant="primary"
            icon={RotateCw}
            busy={edit.isPending}
            disabled={!isCurrent}
            onClick={() => (isEdited ? save(() => onRedrive(selection)) : onRedrive(selection))}
          >
            {isEdited ? "Save and redrive" : "Redrive"}
          </Button>
          {isEdited && (
            <Button disabled={!isCurrent || edit.isPending} onClick={() => save(onClose)}>
              Save only
            </Button>
          )}
          <Button onClick={onClose}>Cancel</Button>
        </div>
        <p className="text-muted">A saved change also applies to every record from now on.</p>
      </Toolbar>
    </>
  );
}
