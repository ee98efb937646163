import { RetentionField } from "@/components/jobs/job-settings";
import { optionsOf, SelectField } from "@/components/ui/field";
import { Sentence } from "@/components/ui/sentence";
import { EpochUnit } from "@/lib/schemas/job-spec";
import type { Preview } from "@/lib/schemas/preview";
import { changeColumn, choiceFor, isFilled, originalOf } from "./change-columns";
import { type SpecFields, withDestination } from "./change-spec";

type Props = SpecFields & { preview: Preview };

const PARTITIONS = [
  { value: "none", label: "None" },
  { value: "day", label: "One for each day" },
  { value: "week", label: "One for each week" },
  { value: "month", label: "One for each month" },
  { value: "year", label: "One for each year" },
] as const;

export function TimeFields(props: Props) {
  const { preview, spec, onChange } = props;
  const { eventTime = preview.spec.destination.eventTime, partitionBy } = spec.destination;
  const { offered, whyNot } = preview.partitions;
  const times = preview.columns.filter((column) => column.canBeEventTime).map(({ name }) => name);
  if (eventTime && !times.includes(eventTime)) times.push(eventTime);

  return (
    <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-4">
      <SelectField
        label="Event time"
        hint={offered ? "For charts, partitions and retention." : "For charts and retention."}
        options={[{ value: "", label: "None" }, ...optionsOf(times)]}
        value={eventTime ?? ""}
        onChange={(name) => onChange(withDestination(spec, { eventTime: name || null }))}
      />
      {eventTime && <EpochUnitField name={eventTime} {...props} />}
      {offered && (
        <SelectField
          label="Time partitions"
          hint={
            whyNot && (
              <span className="text-warn">
                <Sentence text={`Off. ${whyNot}`} />
              </span>
            )
          }
          options={PARTITIONS}
          value={partitionBy}
          onChange={(chosen) => onChange(withDestination(spec, { partitionBy: chosen }))}
        />
      )}
      <RetentionField spec={spec} onChange={onChange} />
    </div>
  );
}

/** Only for a time that arrives as a number. */
function EpochUnitField({ name, preview, spec, onChange }: Props & { name: string }) {
  const time = preview.columns.find((column) => column.name === name);
  const column = time && (originalOf(time, preview.columns) ?? time);
  if (!column || !isFilled(column)) return null;
  const chosen = choiceFor(spec, column.field);
  const inEffect = preview.spec.destination.columns?.find(
    ({ field, epochUnit }) => field === column.field && epochUnit,
  )?.epochUnit;
  const isCount = column === time && /^"?\d+(\.\d+)?"?$/.test(column.example ?? "");
  if (!inEffect && !isCount) return null;

  const detected = inEffect && !chosen?.epochUnit ? `Detected: ${inEffect}` : "Detected";
  return (
    <SelectField
      label="Epoch unit"
      hint="What its numbers count since 1970."
      options={[
        { value: "", label: detected },
        ...EpochUnit.options.map((unit) => ({ value: unit, label: unit })),
      ]}
      value={chosen?.epochUnit ?? ""}
      onChange={(unit) => onChange(changeColumn(spec, column, { epochUnit: unit || undefined }))}
    />
  );
}
