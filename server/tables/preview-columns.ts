import type { ColumnSpec } from "@/lib/schemas/job-spec";
import type { PreviewColumn } from "@/lib/schemas/preview";
import { declaredKeyOf } from "@/lib/values/cast";
import { stringifyJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import type { Shape } from "@/lib/values/shape";
import type { ValueType } from "@/lib/values/types";
import type { Dialect } from "@/server/database/dialect";
import type { Column, Table } from "@/server/database/table";
import { canBeKey } from "@/server/ingest/destination/define-table";
import {
  isOwnColumn,
  OVERFLOW_COLUMN,
  timeColumnBeside,
} from "@/server/ingest/mapping/column-names";

export interface ColumnFacts {
  table: Table;
  existing: Table | null;
  specs: ColumnSpec[];
  fields: Map<string, Shape>;
  dialect: Dialect;
}

export function describeColumns(facts: ColumnFacts): PreviewColumn[] {
  return facts.table.columns.map((column) => {
    const { name, type } = column;
    const spec =
      facts.specs.find((candidate) => candidate.name === name) ??
      facts.specs.find((candidate) => timeColumnBeside(candidate.name) === name);
    const shape = spec && facts.fields.get(spec.field);
    const exists = facts.existing?.columns.some((candidate) => candidate.name === name);
    const notes = spec && shape ? notesOn(column, spec, shape, facts) : [];
    return {
      name,
      type: column.sqlType.toUpperCase(),
      field: spec?.field ?? null,
      status: isOwnColumn(name) ? "weir" : !exists ? "new" : spec ? "matched" : "unfilled",
      example: shape ? abbreviate(stringifyJson(shape.example)) : null,
      note:
        name === OVERFLOW_COLUMN
          ? "Holds the fields past the limit of columns, as JSON."
          : notes.join(" ") || null,
      canBeKey: shape !== undefined && canBeKey(type),
      canBeEventTime: shape !== undefined && type.kind === "time",
    };
  });
}

function notesOn(
  { name, type }: Column,
  spec: ColumnSpec,
  shape: Shape,
  { table, dialect }: ColumnFacts,
): string[] {
  const notes: string[] = [];
  if (name === spec.name && name !== spec.field) notes.push(`Renamed from ${spec.field}.`);
  notes.push(...renamesInside(type, shape).slice(0, 5));
  if (table.columns.some((other) => other.name === timeColumnBeside(name)))
    notes.push("Kept whole, with its time in the column beside it.");

  if (type.kind === "time") {
    const unit = spec.epochUnit ?? shape.commonEpochUnit;
    if (unit) notes.push(`Read as ${unit} since 1970.`);
    if (shape.strings.zoneless) notes.push("Times without a zone are read as UTC.");
    notes.push(
      `Kept to the ${{ 3: "millisecond", 6: "microsecond" }[type.precision] ?? "column's precision"}.`,
    );
  } else if (shape.kinds.size > 1) {
    notes.push(`Mixes ${[...shape.kinds.keys()].join(" and ")} values.`);
  } else if (type.kind === "text" && (shape.kinds.has("object") || shape.kinds.has("array"))) {
    notes.push("Kept as JSON text.");
  }
  if (type.kind === "float") notes.push("Fractions round to the nearest double.");
  if (type.kind === "decimal" && !shape.numbers.fitDouble)
    notes.push("Has more digits than a double holds.");
  if (type.kind === "text" && type.long && dialect.product === "CrateDB")
    notes.push("Not indexed.");
  return notes;
}

function renamesInside(type: ValueType | undefined, shape: Shape | null): string[] {
  if (type?.kind === "array") return renamesInside(type.element, shape?.element ?? null);
  if (type?.kind !== "object" || type.open) return [];
  return [...(shape?.fields ?? [])].flatMap(([key, child]) => {
    const declared = declaredKeyOf(key);
    return [
      ...(declared === key ? [] : [`${abbreviate(key)} becomes ${abbreviate(declared)}.`]),
      ...renamesInside(type.fields.get(declared), child),
    ];
  });
}
