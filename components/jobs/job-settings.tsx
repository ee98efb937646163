import { NumberField, SelectField, TextField } from "@/components/ui/field";
import { Switch } from "@/components/ui/toggles";
import type { JobSpec } from "@/lib/schemas/job-spec";

/** Each field changes its own key of the spec, so keys that no field shows are kept. */
interface SpecFields {
  spec: JobSpec;
  onChange: (spec: JobSpec) => void;
}

const STARTS = [
  { value: "earliest", label: "The earliest record" },
  { value: "latest", label: "New records only" },
  { value: "time", label: "A time" },
] as const;

const NEW_FIELDS = [
  { value: "add", label: "Adds a column" },
  { value: "dead-letter", label: "Makes the record a dead letter" },
  { value: "ignore", label: "Is left out" },
] as const;

const nowToTheSecond = () => new Date().toISOString().replace(/\.\d+/, "");

export function StartFields({ spec, onChange, hint }: SpecFields & { hint?: string }) {
  const { start } = spec.source;
  const choice = start === "earliest" || start === "latest" ? start : "time";
  const setStart = (next: string) => onChange({ ...spec, source: { ...spec.source, start: next } });
  return (
    <div className="flex flex-col gap-4">
      <SelectField
        label="Start from"
        hint={hint}
        options={STARTS}
        value={choice}
        onChange={(chosen) => setStart(chosen === "time" ? nowToTheSecond() : chosen)}
      />
      {choice === "time" && (
        <TextField
          label="Start time"
          hint="With its zone, such as 2025-08-19T12:00:00Z."
          required
          value={start}
          onChange={(event) => setStart(event.target.value)}
        />
      )}
    </div>
  );
}

export function AdvancedFields({ spec, onChange, isKeyless }: SpecFields & { isKeyless: boolean }) {
  const { batch, destination } = spec;
  const setBatch = (change: Partial<JobSpec["batch"]>) =>
    onChange({ ...spec, batch: { ...batch, ...change } });
  const setDestination = (change: Partial<JobSpec["destination"]>) =>
    onChange({ ...spec, destination: { ...destination, ...change } });

  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <NumberField
        label="Largest batch (records)"
        hint="Batches reach this only under backlog."
        value={batch.maxRecords}
        onChange={(maxRecords) => setBatch({ maxRecords })}
      />
      <NumberField
        label="Longest wait (ms)"
        hint="For a batch to fill before it is written."
        value={batch.maxWaitMs}
        onChange={(maxWaitMs) => setBatch({ maxWaitMs })}
      />
      <SelectField
        label="A field without a column"
        options={NEW_FIELDS}
        value={destination.newFields}
        onChange={(newFields) => setDestination({ newFields })}
      />
      {isKeyless && (
        <div className="flex flex-col gap-1.5 sm:col-span-2">
          <Switch
            label="Accept duplicates"
            checked={destination.acceptDuplicates}
            onChange={(acceptDuplicates) => setDestination({ acceptDuplicates })}
          />
          <p className="text-muted text-xs">
            This table has no key, so a replay after a crash stores rows twice. The job runs only if
            you accept that.
          </p>
        </div>
      )}
    </div>
  );
}
