import { type ReactNode, useState } from "react";
import { useJob } from "@/components/jobs/use-job";
import { optionsOf, SelectField, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Segmented } from "@/components/ui/toggles";
import { localParts, zoneOf } from "@/lib/format/times";
import type { RangeText } from "./range-in-url";

const EXTENTS = [
  { value: "all", label: "Everything" },
  { value: "times", label: "Times" },
  { value: "offsets", label: "Offsets" },
] as const;
type Extent = (typeof EXTENTS)[number]["value"];

export const WHOLE_NUMBER = { inputMode: "numeric", pattern: "\\d{1,15}" } as const;

function extentOf({ since, until, firstOffset, lastOffset }: RangeText): Extent {
  if (firstOffset || lastOffset) return "offsets";
  return since || until ? "times" : "all";
}

function toLocal(iso: string | undefined): string {
  const ms = Date.parse(iso ?? "");
  return Number.isNaN(ms) ? "" : `${localParts(ms).day}T${localParts(ms).second}`;
}

const toIso = (local: string) => new Date(local).toJSON() ?? undefined;

/** Starts from `asked`; give it a key that changes with that. Its children are its buttons. */
export function RangeForm({
  asked,
  onSubmit,
  children,
}: {
  asked: RangeText;
  onSubmit: (range: RangeText) => void;
  children: ReactNode;
}) {
  const { topics } = useJob();
  const [extent, setExtent] = useState(extentOf(asked));
  const [typed, setTyped] = useState({
    topic: asked.topic ?? "",
    partition: asked.partition ?? "",
    since: toLocal(asked.since),
    until: toLocal(asked.until),
    firstOffset: asked.firstOffset ?? "",
    lastOffset: asked.lastOffset ?? "",
  });
  const field = (part: keyof typeof typed) => ({
    inline: true,
    value: typed[part],
    onChange: (event: { target: { value: string } }) =>
      setTyped({ ...typed, [part]: event.target.value }),
  });
  const time = { type: "datetime-local", step: 1, title: zoneOf(Date.now()) };

  const submit = () =>
    onSubmit({
      topic: typed.topic || undefined,
      partition: typed.partition || undefined,
      ...(extent === "times" && { since: toIso(typed.since), until: toIso(typed.until) }),
      ...(extent === "offsets" && {
        firstOffset: typed.firstOffset || undefined,
        lastOffset: typed.lastOffset || undefined,
      }),
    });

  return (
    <Form onSubmit={submit} className="flex flex-wrap items-center gap-x-4 gap-y-2">
      {topics.length > 1 && (
        <SelectField
          label="Topic"
          inline
          className="max-w-72"
          options={[{ value: "", label: "All" }, ...optionsOf(topics)]}
          value={typed.topic}
          onChange={(topic) => setTyped({ ...typed, topic })}
        />
      )}
      <TextField
        label="Partition"
        className="w-32"
        placeholder="All"
        {...WHOLE_NUMBER}
        {...field("partition")}
      />
      <Segmented label="Range" options={EXTENTS} value={extent} onChange={setExtent} />
      {extent === "times" && (
        <>
          <TextField label="From" {...time} {...field("since")} />
          <TextField label="Before" {...time} {...field("until")} />
        </>
      )}
      {extent === "offsets" && (
        <>
          <TextField
            label="First offset"
            className="w-48"
            {...WHOLE_NUMBER}
            {...field("firstOffset")}
          />
          <TextField
            label="Last offset"
            className="w-48"
            {...WHOLE_NUMBER}
            {...field("lastOffset")}
          />
        </>
      )}
      <div className="flex gap-2">{children}</div>
    </Form>
  );
}
