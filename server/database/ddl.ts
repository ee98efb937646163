import type { Database } from "./database";
import type { Dialect } from "./dialect";
import { quoteIfNeeded, readableTable } from "./identifiers";
import type { NewColumn, TableId } from "./table";

export interface TableDefinition extends TableId {
  columns: NewColumn[];
  primaryKey: string[];
}

/** Laid out for people to read and edit. */
export function createTableSql(dialect: Dialect, table: TableDefinition): string {
  const lines = table.columns.map(
    ({ path: [name = ""], type }) => `${quoteIfNeeded(name)} ${dialect.typeSql(type)}`,
  );
  lines.push(`PRIMARY KEY (${table.primaryKey.map(quoteIfNeeded).join(", ")})`);
  const body = lines.join(",\n").replaceAll("\n", "\n  ");
  return `CREATE TABLE ${readableTable(table)} (\n  ${body}\n)`;
}

/** Losing the race to another worker is no failure: the table that exists rules. */
export async function createTableIfMissing(
  database: Database,
  table: TableDefinition,
): Promise<void> {
  const { dialect } = await database.server();
  try {
    await database.rows(createTableSql(dialect, table));
  } catch (error) {
    if (!(await database.describeTable(table))) throw error;
  }
}

export async function refreshTable(database: Database, table: TableId): Promise<void> {
  const sql = (await database.server()).dialect.refreshSql(table);
  if (sql) await database.rows(sql);
}
