import type { TableProposal, TableSummary } from "@/lib/schemas/tables";

/** The fields whose proposed columns the user took out of the DDL. A job would add them back. */
export function fieldsLeftOut(proposed: TableProposal["columns"], table: TableSummary): string[] {
  const created = new Set(table.columns.map((column) => column.name));
  const withField = proposed.flatMap(({ name, field }) => (field === null ? [] : { name, field }));
  // One field can fill two columns, and is needed while either remains.
  const kept = new Set(withField.filter(({ name }) => created.has(name)).map(({ field }) => field));
  return [...new Set(withField.map(({ field }) => field))].filter((field) => !kept.has(field));
}
