import type { TableSummary } from "@/lib/schemas/tables";

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** A first look at a table: its newest rows, which also make a chart. */
export function starterQuery({ sqlName, columns, key }: TableSummary): string {
  const times = columns.filter((column) => /^timestamp/i.test(column.type));
  const time = times.find((column) => key.includes(column.name)) ?? times[0];
  const order = time
    ? `\nORDER BY ${quoted(time.name)} DESC${time.nullable ? " NULLS LAST" : ""}`
    : "";
  return `SELECT *\nFROM ${sqlName}${order}\nLIMIT 1000`;
}
