import { Layers } from "lucide-react";
import { useState } from "react";
import { TransformsField } from "@/components/jobs/job-settings";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { optionsOf, SelectField } from "@/components/ui/field";
import { changeUrl } from "@/components/ui/use-url-state";
import { plural } from "@/lib/format/numbers";
import type { Preview } from "@/lib/schemas/preview";
import type { TopicSummary } from "@/lib/schemas/topics";
import { type SpecFields, withSource } from "./change-spec";
import { draftFor, withoutMapping, withTopics } from "./draft";
import { ExtraFields } from "./extra-fields";
import { describeFormat, FormatFields } from "./format-fields";
import { MoreTopics } from "./more-topics";
import { isAboutCsv } from "./problem-place";
import type { PreviewState } from "./use-preview";

export function SourceChoice({
  topics,
  state: { preview, error },
  ...fields
}: SpecFields & { topics: TopicSummary[]; state: PreviewState }) {
  const { spec, onChange } = fields;
  const { topics: chosen, pattern } = spec.source;
  const listed = topics.filter((topic) => !topic.internal).map((topic) => topic.name);
  const names = [...new Set([...listed, ...chosen])];
  // Stays set, so that the fields do not go while the answer is being previewed.
  const [askedAboutCsv, setAskedAboutCsv] = useState(false);
  if (isAboutCsv(error) && !askedAboutCsv) setAskedAboutCsv(true);

  if (names.length === 0) {
    return (
      <EmptyState
        icon={Layers}
        title="No topics yet"
        action={<ButtonLink href={paths.newTopic}>Create a topic</ButtonLink>}
      />
    );
  }

  function chooseFirst(topic: string) {
    const others = chosen.slice(1).filter((other) => other !== topic);
    const isAlone = others.length === 0 && pattern === undefined;
    // What was chosen for one topic's records means nothing for another's.
    if (isAlone) onChange(draftFor(topic));
    else onChange(withTopics(spec, { topics: topic ? [topic, ...others] : others }));
    changeUrl({ topic: topic || null });
  }

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[minmax(0,24rem)_minmax(0,1fr)]">
        <SelectField
          label="Topic"
          hint={preview && preview.sampled > 0 && describeFormat(preview.spec.source)}
          options={[
            { value: "", label: pattern ? "Those that match the pattern" : "Choose…" },
            ...optionsOf(names),
          ]}
          value={chosen[0] ?? ""}
          onChange={chooseFirst}
        />
        <ExplodeField choices={preview?.explodeChoices ?? []} {...fields} />
      </div>
      <MoreTopics names={names} {...fields} />
      <Disclosure title="Format, key and headers" open={askedAboutCsv}>
        <div className="flex flex-col gap-4 pb-2">
          <FormatFields
            detected={preview?.spec.source ?? (askedAboutCsv ? { format: "csv" } : undefined)}
            {...fields}
          />
          <ExtraFields {...fields} />
        </div>
      </Disclosure>
      <Disclosure title="Transforms" startsOpen={spec.transforms !== undefined}>
        <TransformsField error={error} {...fields} />
      </Disclosure>
    </>
  );
}

function ExplodeField({
  choices,
  spec,
  onChange,
}: SpecFields & { choices: Preview["explodeChoices"] }) {
  const { explode = "" } = spec.source;
  const options = choices.map(({ path, rows }) => ({
    value: path,
    label: `Element of ${path} (${plural(rows, "row")})`,
  }));
  if (explode && !choices.some(({ path }) => path === explode)) {
    options.unshift({ value: explode, label: `Element of ${explode}` });
  }
  if (options.length === 0) return null;
  return (
    <SelectField
      label="One row per"
      className="max-w-lg"
      hint="The records hold arrays, whose elements can be rows of their own."
      options={[{ value: "", label: "Record" }, ...options]}
      value={explode}
      onChange={(path) =>
        onChange(withoutMapping(withSource(spec, { explode: path || undefined })))
      }
    />
  );
}
