import {
  type SpecFields,
  unlessEmpty,
  withDestination,
  withSource,
} from "@/components/load/change-spec";
import { TransformsEditor } from "@/components/load/transforms-editor";
import { NumberField, OptionalNumberField, SelectField, TextField } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { Switch } from "@/components/ui/toggles";
import type { JobSpec } from "@/lib/schemas/job-spec";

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
  const setStart = (next: string) => onChange(withSource(spec, { start: next }));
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

export function RetentionField({ spec, onChange }: SpecFields) {
  const { retentionDays } = spec.destination;
  return (
    <OptionalNumberField
      label="Retention (days)"
      placeholder="Off"
      hint={
        retentionDays === undefined ? (
          "Rows are kept for good."
        ) : (
          <span className="text-warn">Older rows are deleted, those already stored too.</span>
        )
      }
      value={retentionDays}
      onChange={(days) => onChange(withDestination(spec, { retentionDays: days }))}
    />
  );
}

export function TransformsField({ spec, onChange, error }: SpecFields & { error?: Error | null }) {
  return (
    <div className="flex flex-col gap-2">
      <p className="text-muted text-xs">Applied in order to each row's fields, in KSQL's syntax.</p>
      <TransformsEditor
        value={spec.transforms ?? []}
        error={error}
        onChange={(transforms) => onChange({ ...spec, transforms: unlessEmpty(transforms) })}
      />
    </div>
  );
}

/** The settings of a job that exists. A new job has its retention and transforms by its preview. */
export function AdvancedFields({
  isKeyless,
  error,
  ...fields
}: SpecFields & { isKeyless: boolean; error?: Error | null }) {
  return (
    <>
      <Section title="Transforms">
        <TransformsField {...fields} error={error} />
      </Section>
      <RunFields {...fields} isKeyless={isKeyless} />
      <div className="grid gap-4 sm:grid-cols-2">
        <RetentionField {...fields} />
      </div>
    </>
  );
}

export function RunFields({ spec, onChange, isKeyless }: SpecFields & { isKeyless: boolean }) {
  const { batch, destination } = spec;
  const setBatch = (change: Partial<JobSpec["batch"]>) =>
    onChange({ ...spec, batch: { ...batch, ...change } });
  const setDestination = (change: Partial<JobSpec["destination"]>) =>
    onChange(withDestination(spec, change));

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
      <OptionalNumberField
        label="Rate limit (records/s)"
        placeholder="None"
        hint="For the whole job, to spare the database."
        value={spec.maxRecordsPerSecond}
        onChange={(maxRecordsPerSecond) => onChange({ ...spec, maxRecordsPerSecond })}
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
