import type { TableSummary } from "@/lib/schemas/tables";
import type { Database } from "./database";
import { readableTable } from "./identifiers";
import { displayName } from "./table";

const SYSTEM_SCHEMAS = "('sys', 'information_schema', 'pg_catalog', 'blob')";

const COLUMNS = `
  SELECT table_schema, table_name, column_name, data_type, is_nullable
  FROM information_schema.columns WHERE table_schema NOT IN ${SYSTEM_SCHEMAS}
  ORDER BY table_schema, table_name, ordinal_position`;

const KEY_COLUMNS = `
  SELECT k.table_schema, k.table_name, k.column_name
  FROM information_schema.key_column_usage k
  JOIN information_schema.table_constraints c ON c.constraint_name = k.constraint_name
    AND c.table_schema = k.table_schema AND c.table_name = k.table_name
  WHERE c.constraint_type = 'PRIMARY KEY' AND k.table_schema NOT IN ${SYSTEM_SCHEMAS}
  ORDER BY k.ordinal_position`;

type CatalogRow = Record<
  "table_schema" | "table_name" | "column_name" | "data_type" | "is_nullable",
  string
>;

const idOf = (row: CatalogRow) => ({ schema: row.table_schema, name: row.table_name });

/** Every table and view that the login can see, in two queries however many there are. */
export async function listTables(database: Database): Promise<TableSummary[]> {
  const [columns, keyColumns] = await Promise.all([
    database.rows<CatalogRow>(COLUMNS),
    database.rows<CatalogRow>(KEY_COLUMNS),
  ]);

  const tables = new Map<string, TableSummary>();
  for (const row of columns) {
    const name = displayName(idOf(row));
    const table = tables.get(name) ?? {
      name,
      sqlName: readableTable(idOf(row)),
      columns: [],
      key: [],
    };
    tables.set(name, table);
    table.columns.push({
      name: row.column_name,
      type: row.data_type,
      nullable: row.is_nullable === "YES",
    });
  }
  for (const row of keyColumns) tables.get(displayName(idOf(row)))?.key.push(row.column_name);
  return [...tables.values()];
}
