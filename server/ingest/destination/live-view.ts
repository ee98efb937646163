import type { Database } from "@/server/database/database";
import { quote, quoteTable } from "@/server/database/identifiers";
import type { Table, TableId } from "@/server/database/table";
import { DELETED_COLUMN } from "@/server/ingest/mapping/column-names";

// A deleted row must keep its origin, or a replayed insert would bring it back. So it stays,
// flagged, in a table behind a view that has the user's name.
const SUFFIX = "__rows";

export const behindView = ({ schema, name }: TableId): TableId => ({
  schema,
  name: name.slice(0, 63 - SUFFIX.length) + SUFFIX,
});

export const withoutViewSuffix = (name: string) =>
  name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : name;

/** Creates the view, or gives it the columns that the table has gained. */
export async function ensureLiveView(
  database: Database,
  view: TableId,
  table: Table,
): Promise<void> {
  const names = table.columns.map(({ name }) => name).filter((name) => name !== DELETED_COLUMN);
  const isComplete = async () => {
    const shown = await database.rows<{ column_name: string }>(
      "SELECT column_name FROM information_schema.columns WHERE table_schema = $1 AND table_name = $2",
      [view.schema, view.name],
    );
    return names.every((name) => shown.some(({ column_name }) => column_name === name));
  };
  if (await isComplete()) return;
  try {
    await database.rows(
      `CREATE OR REPLACE VIEW ${quoteTable(view)} AS
       SELECT ${names.map(quote).join(", ")} FROM ${quoteTable(table)} WHERE NOT ${DELETED_COLUMN}`,
    );
  } catch (error) {
    // Unless another worker got there first.
    if (!(await isComplete())) throw error;
  }
}
