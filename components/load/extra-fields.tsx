import { Plus, X } from "lucide-react";
import { Button, IconButton } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import type { JobSource } from "@/lib/schemas/job-source";
import { type SpecFields, unlessEmpty, withSource } from "./change-spec";

type ExtraField = NonNullable<JobSource["fields"]>[number];

/** Fields that come from a record's key or headers, beside those of its value. */
export function ExtraFields({ spec, onChange }: SpecFields) {
  const { fields = [] } = spec.source;
  const setFields = (changed: ExtraField[]) =>
    onChange(withSource(spec, { fields: unlessEmpty(changed) }));

  function add(from: ExtraField["from"]) {
    const earlier = fields.filter((other) => other.from === from).length;
    const field = earlier === 0 ? from : `${from}_${earlier + 1}`;
    setFields([...fields, from === "key" ? { from, field } : { from, field, header: "" }]);
  }

  return (
    <div className="flex flex-col gap-2">
      {fields.map((extra, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as it is typed
        <fieldset key={place} aria-label={`Extra field ${place + 1}`} className="min-w-0">
          <div className="flex flex-wrap items-center gap-2">
            <Boxes extra={extra} onChange={(changed) => setFields(fields.with(place, changed))} />
            <IconButton
              label="Remove"
              icon={X}
              onClick={() => setFields(fields.toSpliced(place, 1))}
            />
          </div>
        </fieldset>
      ))}
      <div className="flex flex-wrap gap-2">
        <Button icon={Plus} onClick={() => add("key")}>
          Field from the key
        </Button>
        <Button icon={Plus} onClick={() => add("header")}>
          Field from a header
        </Button>
      </div>
    </div>
  );
}

function Boxes({ extra, onChange }: { extra: ExtraField; onChange: (extra: ExtraField) => void }) {
  return (
    <>
      <TextField
        inline
        label="Field"
        value={extra.field}
        onChange={({ target }) => onChange({ ...extra, field: target.value })}
      />
      {extra.from === "key" ? (
        <TextField
          inline
          label="from the key's member"
          placeholder="The whole key, as text"
          value={extra.member ?? ""}
          onChange={({ target }) => onChange({ ...extra, member: target.value || undefined })}
        />
      ) : (
        <TextField
          inline
          label="from the header"
          placeholder="Its name"
          value={extra.header}
          onChange={({ target }) => onChange({ ...extra, header: target.value })}
        />
      )}
    </>
  );
}
