import type { Database } from "./database";
import type { Dialect } from "./dialect";
import { quoteIfNeeded, readableTable } from "./identifiers";
import type { NewColumn, TableId } from "./table";

/** CrateDB's default is at least four, and a node holds a thousand. */
const SHARDS_PER_PARTITION = 2;

export interface TableDefinition extends TableId {
  columns: NewColumn[];
  primaryKey: string[];
  /** CrateDB computes `column` from the first of `from` that has a value, and adds it to the key. */
  partition?: { column: string; interval: "day" | "week" | "month" | "year"; from: string[] };
}

/** Laid out for people to read and edit. */
export function createTableSql(dialect: Dialect, table: TableDefinition): string {
  const lines = table.columns.map(
    ({ path: [name = ""], type }) => `${quoteIfNeeded(name)} ${dialect.typeSql(type)}`,
  );
  const { partition } = table;
  const key = [...table.primaryKey];
  let options = "";
  if (partition) {
    const inputs = partition.from.map(quoteIfNeeded).join(", ");
    const time = partition.from.length > 1 ? `coalesce(${inputs})` : inputs;
    lines.push(
      `${partition.column} TIMESTAMPTZ GENERATED ALWAYS AS date_trunc('${partition.interval}', ${time})`,
    );
    key.push(partition.column);
    options = ` CLUSTERED INTO ${SHARDS_PER_PARTITION} SHARDS PARTITIONED BY (${partition.column})`;
  }
  lines.push(`PRIMARY KEY (${key.map(quoteIfNeeded).join(", ")})`);
  const body = lines.join(",\n").replaceAll("\n", "\n  ");
  return `CREATE TABLE ${readableTable(table)} (\n  ${body}\n)${options}`;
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
