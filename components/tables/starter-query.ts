import { paths } from "@/components/shell/paths";
import type { Job } from "@/lib/schemas/jobs";
import type { TableSummary } from "@/lib/schemas/tables";
import { jobsFeeding } from "./jobs-feeding";
import { topColumnsOf } from "./top-columns";

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** The event time of a job that feeds the table, else the likeliest time column. */
function timeOf(table: TableSummary, jobs: Job[]) {
  const eventTimes = jobsFeeding(table, jobs).map((job) => job.spec.destination.eventTime);
  // `weir_month` and its like are in the key too, but only say which partition a row is in.
  const times = topColumnsOf(table).filter(
    ({ name, type }) => /^timestamp/i.test(type) && !name.startsWith("weir_"),
  );
  return (
    times.find(({ name }) => eventTimes.includes(name)) ??
    times.find(({ name }) => table.key.includes(name)) ??
    times[0]
  );
}

/** A first look at a table: its newest rows, and the column along which they make a chart. */
export function starterQuery(table: TableSummary, jobs: Job[] = []) {
  const time = timeOf(table, jobs);
  const order = time
    ? `\nORDER BY ${quoted(time.name)} DESC${time.nullable ? " NULLS LAST" : ""}`
    : "";
  return { sql: `SELECT *\nFROM ${table.sqlName}${order}\nLIMIT 1000`, x: time?.name ?? null };
}

export function starterPath(table: TableSummary, jobs?: Job[]): string {
  const { sql, x } = starterQuery(table, jobs);
  return paths.statement(sql) + (x === null ? "" : `&${new URLSearchParams({ x })}`);
}
