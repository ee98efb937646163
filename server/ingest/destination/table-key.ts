import { WeirError } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import { displayName, type Table } from "@/server/database/table";
import { ColumnNames } from "@/server/ingest/mapping/column-names";

/** The columns on which a job upserts; none only if its spec accepts duplicates. */
export function keyOf(table: Table, destination: JobSpec["destination"]): string[] {
  // A number that the database makes up never conflicts, so it would not stop a replay's duplicates.
  const isMadeUp = (name: string) =>
    table.columns.some((column) => column.name === name && column.generatedFrom?.length === 0);
  const keys = [table.primaryKey, ...table.uniqueKeys].filter(
    (key) => key.length > 0 && !key.some(isMadeUp),
  );
  const [ownKey] = keys;
  if (!ownKey) {
    if (destination.acceptDuplicates) return [];
    throw new WeirError(
      "invalid",
      `The table ${displayName(table)} has no primary key that records can fill, so a replay would store rows twice. Use a table with a key, or set destination.acceptDuplicates.`,
    );
  }
  if (!destination.key) return ownKey;

  const names = new ColumnNames(
    table.columns.map(({ name }) => name),
    destination.columns ?? [],
  );
  const wanted = new Set(destination.key.map((name) => names.find(name) ?? name));
  const isGenerated = (name: string) =>
    table.columns.some((column) => column.name === name && column.generatedFrom?.length);
  const match = keys.find(
    (key) =>
      key.every((name) => wanted.has(name) || isGenerated(name)) &&
      [...wanted].every((name) => key.includes(name)),
  );
  if (match) return match;
  throw new WeirError(
    "invalid",
    `The job's key is (${destination.key.join(", ")}), but the key of ${displayName(table)} is (${ownKey.join(", ")}). Remove destination.key to use the table's, or choose another table.`,
  );
}
