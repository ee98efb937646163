import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { optionsOf, SelectField, TextField } from "@/components/ui/field";
import type { SpecFields } from "./change-spec";
import { withTopics } from "./draft";

export function MoreTopics({ names, spec, onChange }: SpecFields & { names: string[] }) {
  const { topics, pattern } = spec.source;
  const setTopics = (changed: string[]) => onChange(withTopics(spec, { topics: changed }));
  return (
    <Disclosure
      title="Several topics, or a pattern"
      startsOpen={topics.length > 1 || pattern !== undefined}
    >
      <div className="grid gap-4 pb-2 sm:grid-cols-[minmax(0,24rem)_minmax(0,1fr)]">
        <div className="flex flex-col gap-2">
          <SelectField
            label="Add a topic"
            options={[
              { value: "", label: "Choose…" },
              ...optionsOf(names.filter((name) => !topics.includes(name))),
            ]}
            value=""
            onChange={(added) => setTopics([...topics, added])}
          />
          <div className="flex flex-wrap gap-2">
            {topics.map((topic) => (
              <Button
                key={topic}
                icon={X}
                aria-label={`Remove ${topic}`}
                className="max-w-full"
                onClick={() => setTopics(topics.filter((other) => other !== topic))}
              >
                <span className="code truncate">{topic}</span>
              </Button>
            ))}
          </div>
        </div>
        <TextField
          label="Pattern"
          className="max-w-lg"
          hint="A regular expression for whole names. New topics that match are picked up."
          placeholder="shop\..*"
          value={pattern ?? ""}
          onChange={({ target }) =>
            onChange(withTopics(spec, { pattern: target.value || undefined }))
          }
        />
      </div>
    </Disclosure>
  );
}
