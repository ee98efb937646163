import { topColumnsOf } from "@/components/tables/top-columns";
import type { ColumnSpec, JobSpec } from "@/lib/schemas/job-spec";
import type { PreviewColumn } from "@/lib/schemas/preview";
import type { TableSummary } from "@/lib/schemas/tables";
import { unlessEmpty, withDestination } from "./change-spec";

export type FilledColumn = PreviewColumn & { field: string };
type Named = Pick<ColumnSpec, "name" | "field">;

const timeBeside = (name: string) => `${name}_as_time`;

export const isFilled = (column: PreviewColumn): column is FilledColumn => column.field !== null;

/** The column that a time column is derived from, and follows. */
export const originalOf = (column: PreviewColumn, columns: PreviewColumn[]) =>
  columns.find(({ name, field }) => field === column.field && timeBeside(name) === column.name);

export const choiceFor = (spec: JobSpec, field: string) =>
  spec.destination.columns?.find((column) => column.field === field);

const choicesBesides = (spec: JobSpec, field: string) =>
  spec.destination.columns?.filter((column) => column.field !== field) ?? [];

/** The key and the event time name columns, so they follow one that is renamed or goes. */
function followColumn(spec: JobSpec, from: string, to: string | undefined): JobSpec {
  const { key, eventTime } = spec.destination;
  const follow = (name: string) => {
    if (name === from) return to;
    return name === timeBeside(from) ? to && timeBeside(to) : name;
  };
  return withDestination(spec, {
    key: unlessEmpty(key?.flatMap((name) => follow(name) ?? [])),
    eventTime: eventTime && follow(eventTime),
  });
}

export function changeColumn(spec: JobSpec, column: Named, change: Partial<ColumnSpec>): JobSpec {
  // The spec can be ahead of the preview that `column` comes from.
  const before = choiceFor(spec, column.field) ?? { name: column.name, field: column.field };
  const after = { ...before, ...change };
  return withDestination(followColumn(spec, before.name, after.name), {
    columns: [...choicesBesides(spec, column.field), after],
  });
}

export function forgetColumn(spec: JobSpec, { name, field }: Named): JobSpec {
  return withDestination(followColumn(spec, choiceFor(spec, field)?.name ?? name, undefined), {
    columns: unlessEmpty(choicesBesides(spec, field)),
  });
}

const leaveFieldsOut = (spec: JobSpec, fields: string[]) =>
  withDestination(spec, {
    ignore: unlessEmpty([...new Set([...(spec.destination.ignore ?? []), ...fields])]),
  });

export const leaveOut = (spec: JobSpec, column: Named) =>
  leaveFieldsOut(forgetColumn(spec, column), [column.field]);

export const takeBack = (spec: JobSpec, field: string) =>
  withDestination(spec, {
    ignore: unlessEmpty(spec.destination.ignore?.filter((ignored) => ignored !== field)),
  });

/**
 * Fits the choices to the table that the DDL made. A field whose column was removed is left out,
 * or the job would add it back. But where the DDL has a column of its own, the field may have been
 * renamed to that, which only the user can say.
 */
export function fitToCreated(
  spec: JobSpec,
  proposed: Pick<PreviewColumn, "name" | "field">[],
  table: Pick<TableSummary, "columns">,
): JobSpec {
  const created = new Set(topColumnsOf(table).map(({ name }) => name));
  const { columns, eventTime } = spec.destination;
  const fitted = withDestination(spec, {
    key: undefined,
    columns: unlessEmpty(columns?.filter(({ name }) => created.has(name))),
    eventTime: eventTime && (created.has(eventTime) ? eventTime : undefined),
  });

  const remaining = proposed.filter(({ name }) => created.has(name));
  if (created.size > remaining.length) return fitted;
  // One field can fill two columns, and is needed while either remains.
  const kept = new Set(remaining.map(({ field }) => field));
  const removed = proposed.flatMap(({ field }) => (field === null || kept.has(field) ? [] : field));
  return leaveFieldsOut(fitted, removed);
}
