import {
  ExactNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from "@/lib/values/json";
import { parseIsoTime } from "@/lib/values/time";
import type { Value, ValueType } from "@/lib/values/types";
import { transportOf } from "./binary-array";
import type { Database } from "./database";
import type { Dialect } from "./dialect";
import { quote, quoteTable } from "./identifiers";
import type { Column, Row, TableId } from "./table";

/** Values by column name, in the form that a cast gives them; numbers may be `ExactNumber`s. */
export type StoredRow = Map<string, Value>;

export interface Condition {
  sql: string;
  values: unknown[];
}

/** pg's own parsers round the integers inside JSON. */
const AS_TEXT = { getTypeParser: () => (text: string) => text };

/** Each row travels as one JSON object, the only form in which both databases spell all exactly. */
export async function readRows(
  database: Database,
  table: TableId,
  columns: Column[],
  where: Condition,
  limit?: number,
): Promise<StoredRow[]> {
  const { dialect } = await database.server();
  const names = columns.map(({ name }) => quote(name));
  const rest = `FROM ${quoteTable(table)} WHERE ${where.sql}${limit ? ` LIMIT ${limit}` : ""}`;
  const text =
    dialect.product === "CrateDB"
      ? `SELECT {${names.map((name, n) => `c${n} = ${name}`).join(", ")}} ${rest}`
      : `SELECT row_to_json(r) FROM (SELECT ${names.map((name, n) => `${name} AS c${n}`).join(", ")} ${rest}) r`;
  const { rows } = await database.withClient((client) =>
    client.query<[string]>({ text, values: where.values, rowMode: "array", types: AS_TEXT }),
  );
  return rows.map(([json]) => {
    const cells = parseJson(json) as JsonObject;
    return new Map(columns.map(({ name, type }, n) => [name, storedValue(cells[`c${n}`], type)]));
  });
}

function storedValue(json: Json | undefined, type: ValueType | undefined): Value {
  if (json === null || json === undefined) return null;
  if (type?.kind === "json") return stringifyJson(json);
  if (json instanceof ExactNumber && (type?.kind === "integer" || type?.kind === "time")) {
    const whole = Number(json.literal);
    return Number.isSafeInteger(whole) ? whole : json;
  }
  if (type?.kind === "time" && typeof json === "string") return parseIsoTime(json, 6) ?? json;
  if (type?.kind === "array" && Array.isArray(json))
    return json.map((element) => storedValue(element, type.element));
  if (type?.kind === "object" && isJsonObject(json)) {
    return Object.fromEntries(
      Object.entries(json).map(([key, child]) => [key, storedValue(child, type.fields.get(key))]),
    );
  }
  return json;
}

/**
 * The rows of these keys, whose values are in the order of `keyColumns`; on CrateDB possibly with
 * others, and only those that were refreshed.
 */
export async function readRowsByKey(
  database: Database,
  table: TableId,
  columns: Column[],
  keyColumns: Column[],
  keys: Row[],
): Promise<StoredRow[]> {
  if (keys.length === 0) return [];
  const { dialect } = await database.server();
  const limit = keys.length > 1 ? 2 * keys.length + 100 : undefined;
  const where = keyCondition(dialect, keyColumns, keys);
  const rows = await readRows(database, table, columns, where, limit);
  if (rows.length !== limit) return rows;

  // Too many other combinations matched. Keys that share their first value combine into fewer.
  const sorted = keys.toSorted(([a], [b]) => String(a).localeCompare(String(b)));
  const half = Math.ceil(keys.length / 2);
  const read = (part: Row[]) => readRowsByKey(database, table, columns, keyColumns, part);
  return [...(await read(sorted.slice(0, half))), ...(await read(sorted.slice(half)))];
}

function keyCondition(dialect: Dialect, keyColumns: Column[], keys: Row[]): Condition {
  const parts = keyColumns.map((column, n) => {
    const { elementType, convert, encode } = transportOf(column, dialect);
    const isSentAsItIs = ["text", "integer", "time", "boolean"].includes(column.type.kind);
    const name = quote(column.name);
    const array = `$${n + 1}::${elementType}[]`;
    const element = isSentAsItIs ? `k${n}` : `${convert(`k${n}`)}::${column.sqlType}`;
    // Given a cast of the whole array, CrateDB would read the parameter's bytes as that type.
    const choices = isSentAsItIs ? array : `SELECT ${element} FROM UNNEST(${array}) AS u(k${n})`;
    return { name, array, element, isAny: `${name} = ANY(${choices})`, value: encode(keys, n) };
  });
  const list = (part: "name" | "array" | "element") => parts.map((one) => one[part]).join(", ");
  // CrateDB has no row comparison and scans the table for a join, so it matches column by column.
  const sql =
    dialect.product === "CrateDB"
      ? parts.map(({ isAny }) => isAny).join(" AND ")
      : `(${list("name")}) IN (SELECT ${list("element")} FROM UNNEST(${list("array")}) AS u(${parts.map((_, n) => `k${n}`).join(", ")}))`;
  return { sql, values: parts.map(({ value }) => value) };
}
