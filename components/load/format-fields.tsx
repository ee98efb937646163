import { CommittedField } from "@/components/ui/committed-input";
import { SelectField } from "@/components/ui/field";
import type { JobSource } from "@/lib/schemas/job-source";
import { type SpecFields, unlessEmpty, withSource } from "./change-spec";

const FORMATS = { json: "JSON", csv: "Delimited text (CSV)" };
const ENVELOPES = { none: "None", connect: "Kafka Connect" };
const DELIMITERS = { ",": "Comma", ";": "Semicolon", "|": "Bar", "\t": "Tab" };
const OTHER = "other";

const TOMBSTONES = [
  { value: "skip", label: "Is skipped" },
  { value: "delete", label: "Deletes the row of its key" },
] as const;

export function describeFormat({ format, envelope, csv }: JobSource): string {
  if (format !== "csv") {
    return envelope === "connect" ? "Read as JSON in Kafka Connect's envelope." : "Read as JSON.";
  }
  const names: Record<string, string> = DELIMITERS;
  const delimiter = csv?.delimiter ?? ",";
  return `Read as text, split at each ${names[delimiter]?.toLowerCase() ?? delimiter}.`;
}

/** A choice that Weir makes from the sample unless the user does. */
function DetectedField<Value extends string>({
  label,
  names,
  chosen,
  inEffect,
  onChange,
}: {
  label: string;
  names: Record<Value, string>;
  chosen: Value | undefined;
  inEffect: Value | undefined;
  onChange: (chosen: Value | undefined) => void;
}) {
  const values = Object.keys(names) as Value[];
  return (
    <SelectField<Value | "">
      label={label}
      options={[
        { value: "", label: inEffect && !chosen ? `Detected: ${names[inEffect]}` : "Detected" },
        ...values.map((value) => ({ value, label: names[value] })),
      ]}
      value={chosen ?? ""}
      onChange={(value) => onChange(value || undefined)}
    />
  );
}

export function FormatFields({
  detected,
  spec,
  onChange,
}: SpecFields & { detected?: Partial<JobSource> }) {
  const { format, envelope, csv, tombstones } = spec.source;
  const change = (source: Partial<JobSource>) => onChange(withSource(spec, source));
  const isCsv = (format ?? detected?.format) === "csv";
  const delimiter = csv?.delimiter;
  const isOther = delimiter !== undefined && !(delimiter in DELIMITERS);
  const setDelimiter = (chosen?: string) => change({ csv: { ...csv, delimiter: chosen } });

  return (
    <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-4">
      <DetectedField
        label="Format"
        names={FORMATS}
        chosen={format}
        inEffect={detected?.format}
        onChange={(chosen) => change({ format: chosen, csv: undefined, envelope: undefined })}
      />
      {isCsv ? (
        <DetectedField<string>
          label="Delimiter"
          names={{ ...DELIMITERS, [OTHER]: "Another character" }}
          chosen={isOther ? OTHER : delimiter}
          inEffect={detected?.csv?.delimiter}
          onChange={(chosen) => setDelimiter(chosen === OTHER ? ":" : chosen)}
        />
      ) : (
        <DetectedField
          label="Envelope"
          names={ENVELOPES}
          chosen={envelope}
          inEffect={detected?.envelope}
          onChange={(chosen) => change({ envelope: chosen })}
        />
      )}
      {isCsv && isOther && (
        <CommittedField
          label="Character"
          maxLength={1}
          value={delimiter}
          onCommit={(typed) => setDelimiter(typed || undefined)}
        />
      )}
      <SelectField
        label="A tombstone"
        hint={tombstones === "delete" && "The table's key must come from the record's key."}
        options={TOMBSTONES}
        value={tombstones}
        onChange={(chosen) => change({ tombstones: chosen })}
      />
      {isCsv && (
        <CommittedField
          label="Field names"
          className="col-span-full"
          hint="In order, with commas between them; empty to detect them. Only a line of exactly these names is skipped as a header, so rename under Columns instead."
          value={(csv?.columns ?? detected?.csv?.columns ?? []).join(", ")}
          onCommit={(typed) => {
            const names = typed.split(",").flatMap((name) => name.trim() || []);
            change({ csv: { ...csv, columns: unlessEmpty(names) } });
          }}
        />
      )}
    </div>
  );
}
