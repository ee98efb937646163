import type { ValueType } from "@/lib/values/types";
import type { Database } from "./database";
import { quoteTable, unquote } from "./identifiers";
import { parseScalarType } from "./sql-types";
import { namesUsedBy } from "./statements";
import type { Column, Table, TableId } from "./table";

export const MAX_INDEXED_TEXT_BYTES = 32_766;
const INDENT = 3;
const COLUMN_LINE = /^( +)("(?:[^"]|"")*") (.*)$/;
const CLAUSE = / (?=DEFAULT |GENERATED |NOT NULL|INDEX |STORAGE |CONSTRAINT |CHECK|AS \()|,$/;

interface Definition {
  name: string;
  /** What follows the name, as far as its line goes. */
  text: string;
  children: Definition[];
}

/** From SHOW CREATE TABLE, since `information_schema` leaves out scales and the sizes in arrays. */
export async function describeCrateDbTable(database: Database, id: TableId): Promise<Table | null> {
  const found = await database.rows(
    `SELECT 1 FROM information_schema.tables
     WHERE table_schema = $1 AND table_name = $2 AND table_type = 'BASE TABLE'`,
    [id.schema, id.name],
  );
  if (found.length === 0) return null;

  const [[shown = {}], key] = await Promise.all([
    database.rows<Record<string, string>>(`SHOW CREATE TABLE ${quoteTable(id)}`),
    database.rows<{ column_name: string }>(
      `SELECT column_name FROM information_schema.key_column_usage
       WHERE table_schema = $1 AND table_name = $2 ORDER BY ordinal_position`,
      [id.schema, id.name],
    ),
  ]);
  const definitions = definitionsIn(Object.values(shown).join());
  const names = definitions.map(({ name }) => name);
  return {
    ...id,
    columns: definitions.map((definition) => columnOf(definition, names)),
    primaryKey: key.map((row) => row.column_name),
    uniqueKeys: [],
  };
}

/** CrateDB prints a column per line, and an object's fields one step further in. */
function definitionsIn(ddl: string): Definition[] {
  const top: Definition[] = [];
  const levels = [top];
  for (const line of ddl.split("\n")) {
    if (line.startsWith(")")) break; // The settings follow, and are laid out like columns.
    const [, indent, name, text] = COLUMN_LINE.exec(line) ?? [];
    if (!indent || !name || !text) continue;
    const depth = indent.length / INDENT;
    const definition: Definition = { name: unquote(name), text, children: [] };
    levels[depth - 1]?.push(definition);
    levels[depth] = definition.children;
  }
  return top;
}

function columnOf(definition: Definition, columnNames: string[]): Column {
  const text = definition.text.replace(/'(?:[^']|'')*'/g, "''");
  const expression = / GENERATED ALWAYS AS (.*)/.exec(text)?.[1];
  return {
    name: definition.name,
    type: typeOf(definition),
    sqlType: sqlTypeOf(definition),
    nullable: !/ NOT NULL( |,|$)/.test(text.replaceAll("IS NOT NULL", "")),
    hasDefault: text.includes(" DEFAULT "),
    generatedFrom: expression === undefined ? null : namesUsedBy(expression, columnNames),
  };
}

function sqlTypeOf({ text }: Definition): string {
  const [opened = ""] = text.split(CLAUSE);
  // An array of objects closes after its fields, on a later line.
  return opened + ")".repeat(opened.split("(").length - opened.split(")").length);
}

function typeOf(definition: Definition, sql = sqlTypeOf(definition)): ValueType {
  const element = /^ARRAY\((.*)\)$/.exec(sql)?.[1];
  if (element) return { kind: "array", element: typeOf(definition, element) };
  if (sql.startsWith("FLOAT_VECTOR"))
    return { kind: "array", element: { kind: "float", bits: 32 } };
  if (sql.startsWith("OBJECT")) {
    const fields = new Map(definition.children.map((child) => [child.name, typeOf(child)]));
    return { kind: "object", fields, open: sql === "OBJECT(IGNORED)" };
  }

  const type = parseScalarType(sql, 3);
  const isIndexed = type.kind === "text" && !/ INDEX | STORAGE /.test(definition.text);
  return isIndexed ? { ...type, maxBytes: MAX_INDEXED_TEXT_BYTES } : type;
}
