import { formatInstant, type Instant } from "@/lib/values/time";
import type { Value, ValueType } from "@/lib/values/types";
import type { Dialect } from "./dialect";
import { quote, quoteTable } from "./identifiers";
import { describePostgresTable, parsePostgresType } from "./postgres-catalog";
import { scalarTypeSql } from "./sql-types";

export const postgres: Dialect = {
  product: "PostgreSQL",
  // A row holds 8,160 bytes, and a value of up to 24 is never moved out of it.
  limits: { timePrecision: 6, decimalDigits: null, typedObjects: false, topColumns: 300 },
  writesAtomically: true,

  describeTable: describePostgresTable,
  typeSql,
  storedType: (type) => parsePostgresType(typeSql(type).toLowerCase()),
  addColumnsSql(table, columns) {
    const additions = columns.map(
      ({ path: [name = ""], type }) => `ADD COLUMN IF NOT EXISTS ${quote(name)} ${typeSql(type)}`,
    );
    return `ALTER TABLE ${quoteTable(table)} ${additions.join(", ")}`;
  },
  refreshSql: () => null,

  textTransport: ({ type, sqlType }) => ({
    toText: (value) => textOf(value, type),
    fromText: (text) => `${text}::${sqlType}`,
  }),
  updateSql(columns, condition) {
    const assignments = columns.map(quote).map((column) => `${column} = excluded.${column}`);
    return `SET ${assignments.join(", ")}${condition ? ` WHERE ${condition}` : ""}`;
  },
  storedColumnSql: (column) => `stored.${quote(column)}`,
  storedRowAlias: " AS stored",
};

function typeSql(type: ValueType): string {
  if (type.kind === "json" || type.kind === "object") return "JSONB";
  return type.kind === "array" ? `${typeSql(type.element)}[]` : scalarTypeSql(type);
}

function textOf(value: Value, type: ValueType): string {
  if (type.kind === "time") return formatInstant(value as Instant);
  if (type.kind !== "array" || !Array.isArray(value)) return String(value);
  const elements = value.map((element) =>
    element === null ? "NULL" : `"${textOf(element, type.element).replace(/["\\]/g, "\\$&")}"`,
  );
  return `{${elements.join(",")}}`;
}
