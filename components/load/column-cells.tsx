import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { CommittedInput } from "@/components/ui/committed-input";
import { Select } from "@/components/ui/field";
import type { ColumnSpec } from "@/lib/schemas/job-spec";
import { changeColumn, choiceFor, type FilledColumn, forgetColumn } from "./change-columns";
import type { SpecFields } from "./change-spec";

type CellProps = SpecFields & { column: FilledColumn };

const TYPE_NAMES: Record<NonNullable<ColumnSpec["type"]>, string> = {
  text: "Text",
  bigint: "Whole number",
  double: "Double",
  numeric: "Exact decimal",
  boolean: "Boolean",
  time: "Time",
  json: "JSON",
};
const TYPES = Object.keys(TYPE_NAMES) as (keyof typeof TYPE_NAMES)[];

export function NameCell({ column, taken, spec, onChange }: CellProps & { taken: string[] }) {
  const [refused, setRefused] = useState<string | null>(null);

  function rename(name: string) {
    const isTaken = name !== column.name && taken.includes(name);
    setRefused(isTaken ? name : null);
    if (name && !isTaken) onChange(changeColumn(spec, column, { name }));
  }

  return (
    <>
      <CommittedInput
        aria-label={`Column for ${column.field}`}
        value={choiceFor(spec, column.field)?.name ?? column.name}
        onCommit={(typed) => rename(typed.trim())}
      />
      {refused && (
        <p role="alert" className="py-1 font-sans text-bad text-xs">
          Another column is called {refused}.
        </p>
      )}
    </>
  );
}

export function TypeCell({ column, spec, onChange }: CellProps) {
  const chosen = choiceFor(spec, column.field)?.type;
  return (
    <Select
      aria-label={`Type of ${column.field}`}
      options={[
        { value: "", label: chosen ? "Inferred" : column.type },
        ...TYPES.map((type) => ({ value: type, label: TYPE_NAMES[type] })),
      ]}
      value={chosen ?? ""}
      onChange={(type) => onChange(changeColumn(spec, column, { type: type || undefined }))}
    />
  );
}

/** Where a field goes in an existing table: to its match, a new column, or an unfilled one. */
export function MatchCell({ unfilled, ...props }: CellProps & { unfilled: string[] }) {
  const { column, spec, onChange } = props;
  const isMatched = column.status === "matched";
  const chosen = choiceFor(spec, column.field)?.name ?? "";
  const isMapped = isMatched ? chosen !== "" : unfilled.includes(chosen);
  if (isMatched && !isMapped) return <Badge tone="good">Matched</Badge>;
  if (!isMapped && unfilled.length === 0) return <Badge tone="info">Would be added</Badge>;

  const targets = new Set(isMapped ? [chosen, ...unfilled] : unfilled);
  return (
    <Select
      aria-label={`Where ${column.field} goes`}
      options={[
        { value: "", label: isMapped ? "Match by name" : "Would be added" },
        ...[...targets].map((name) => ({ value: name, label: `Fills ${name}` })),
      ]}
      value={isMapped ? chosen : ""}
      onChange={(name) =>
        onChange(
          name ? changeColumn(spec, column, { name, type: undefined }) : forgetColumn(spec, column),
        )
      }
    />
  );
}
