import type { TypeLimits, Value, ValueType } from "@/lib/values/types";
import type { Database } from "./database";
import type { Column, NewColumn, Table, TableId } from "./table";

/** A column's values that travel as text, and the SQL that turns such text into the column's type. */
export interface TextTransport {
  toText(value: Value): string;
  fromText(expression: string): string;
}

/** Everything in which CrateDB and PostgreSQL differ. */
export interface Dialect {
  product: "CrateDB" | "PostgreSQL";
  limits: TypeLimits;
  /** A statement stores all of its rows or none, so its count needs no audit. */
  writesAtomically: boolean;

  describeTable(database: Database, table: TableId): Promise<Table | null>;
  /** The type for a column's definition, on several lines when it is nested. */
  typeSql(type: ValueType): string;
  /** What `describeTable` will say of a column that was created with this type. */
  storedType(type: ValueType): ValueType;
  addColumnsSql(table: TableId, columns: NewColumn[]): string;
  /** Makes every stored row visible to queries; null where they always are. */
  refreshSql(table: TableId): string | null;

  /** For types with no binary form that is safe to send. */
  textTransport(column: Column): TextTransport;
  /** What follows DO UPDATE: set `columns`, but only where `condition` holds. */
  updateSql(columns: string[], condition: string | null): string;
  /** A faster `updateSql`, under which a row that fails the condition is dropped and not counted. */
  updateOrDropSql?(columns: string[], condition: string, integerColumn: string): string;
  /** How DO UPDATE refers to a column of the row that is already there. */
  storedColumnSql(column: string): string;
  /** Follows the table in an INSERT, where that row needs a name. */
  storedRowAlias: string;
}
