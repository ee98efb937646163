import { stringifyJson } from "@/lib/values/json";
import type { ValueType } from "@/lib/values/types";
import { describeCrateDbTable } from "./cratedb-catalog";
import type { Dialect, TextTransport } from "./dialect";
import { quote, quoteIfNeeded, quoteTable, quoteText } from "./identifiers";
import { scalarTypeSql } from "./sql-types";
import type { Column } from "./table";

export const cratedb: Dialect = {
  product: "CrateDB",
  limits: { timePrecision: 3, decimalDigits: 38, typedObjects: true },
  writesAtomically: false,

  describeTable: describeCrateDbTable,
  typeSql: definitionSql,
  addColumnsSql(table, columns) {
    const additions = columns.map(({ path: [name = "", ...keys], type }) => {
      const subscripts = keys.map((key) => `[${quoteText(key)}]`).join("");
      return `ADD COLUMN ${quote(name)}${subscripts} ${definitionSql(type)}`;
    });
    return `ALTER TABLE ${quoteTable(table)} ${additions.join(", ")}`;
  },
  refreshSql: (table) => `REFRESH TABLE ${quoteTable(table)}`,

  textTransport,
  // CrateDB has no DO UPDATE … WHERE, so each assignment carries the condition.
  updateSql(columns, condition) {
    const assignments = columns.map(quote).map((column) => {
      const value = `excluded.${column}`;
      return `${column} = ${condition ? `CASE WHEN ${condition} THEN ${value} ELSE ${column} END` : value}`;
    });
    return `SET ${assignments.join(", ")}`;
  },
  storedColumnSql: quote,
  storedRowAlias: "",
};

function definitionSql(type: ValueType): string {
  const sql = declaredTypeSql(type);
  return isLongText(type) ? `${sql} INDEX OFF STORAGE WITH (columnstore = false)` : sql;
}

function isLongText(type: ValueType): boolean {
  if (type.kind === "array") return isLongText(type.element);
  return type.kind === "json" || (type.kind === "text" && type.long === true);
}

function declaredTypeSql(type: ValueType): string {
  if (type.kind === "json") return "TEXT";
  if (type.kind === "array") return `ARRAY(${declaredTypeSql(type.element)})`;
  if (type.kind !== "object") return scalarTypeSql(type);

  // Strict, because a dynamic object would type a new key by its first value.
  if (type.fields.size === 0) return "OBJECT(STRICT)";
  const fields = [...type.fields].map(
    ([key, field]) => `  ${quoteIfNeeded(key)} ${definitionSql(field).replaceAll("\n", "\n  ")}`,
  );
  return `OBJECT(STRICT) AS (\n${fields.join(",\n")}\n)`;
}

function castTypeSql(type: ValueType): string {
  if (type.kind === "array") return `ARRAY(${castTypeSql(type.element)})`;
  return type.kind === "object" ? "OBJECT" : declaredTypeSql(type);
}

function textTransport({ type }: Column): TextTransport {
  const target = castTypeSql(type);
  if (type.kind === "array") {
    // Only JSON spells nested arrays unambiguously. Without the last cast they are stored as NULL.
    return {
      toText: (value) => `{"v":${stringifyJson(value)}}`,
      fromText: (text) => `(${text}::OBJECT(IGNORED))['v']::${target}`,
    };
  }
  return {
    toText: type.kind === "object" ? stringifyJson : String,
    fromText: (text) => `${text}::${target}`,
  };
}
