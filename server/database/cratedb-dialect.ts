import { stringifyJson } from "@/lib/values/json";
import type { ValueType } from "@/lib/values/types";
import { describeCrateDbTable, MAX_INDEXED_TEXT_BYTES } from "./cratedb-catalog";
import type { Dialect, TextTransport } from "./dialect";
import { quote, quoteIfNeeded, quoteTable, quoteText } from "./identifiers";
import { scalarTypeSql } from "./sql-types";
import type { Column } from "./table";

export const cratedb: Dialect = {
  product: "CrateDB",
  // A guarded upsert repeats its condition for each column, and a statement holds 262,144 characters.
  limits: { timePrecision: 3, decimalDigits: 38, typedObjects: true, topColumns: 250 },
  writesAtomically: false,

  describeTable: describeCrateDbTable,
  typeSql: definitionSql,
  storedType,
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
  // CrateDB looks up every operator again for every row, which makes the above ten times slower than
  // a plain update. Here the condition stands once, and a division by zero drops the row.
  updateOrDropSql(columns, condition, integerColumn) {
    const assignments = columns.map((name) => {
      const divisor = name === integerColumn ? ` / IF(${condition}, 1::BIGINT, 0::BIGINT)` : "";
      return `${quote(name)} = excluded.${quote(name)}${divisor}`;
    });
    return `SET ${assignments.join(", ")}`;
  },
  storedColumnSql: quote,
  storedRowAlias: "",
};

function storedType(type: ValueType): ValueType {
  if (type.kind === "array") return { ...type, element: storedType(type.element) };
  if (type.kind === "object")
    return {
      ...type,
      fields: new Map([...type.fields].map(([key, field]) => [key, storedType(field)])),
    };
  if (isLongText(type)) return { kind: "text", long: true };
  return type.kind === "text" ? { ...type, maxBytes: MAX_INDEXED_TEXT_BYTES } : type;
}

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
    // Casting a null to BIT fails.
    fromText: (text) =>
      type.kind === "other"
        ? `CASE WHEN ${text} IS NOT NULL THEN ${text}::${target} END`
        : `${text}::${target}`,
  };
}
