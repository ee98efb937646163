import type { ValueType } from "@/lib/values/types";
import type { Database } from "./database";
import { quoteTable } from "./identifiers";
import { parseScalarType } from "./sql-types";
import { namesUsedBy } from "./statements";
import type { Table, TableId } from "./table";

const COLUMNS = `
  SELECT a.attname AS name,
         CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod)
              ELSE format_type(a.atttypid, a.atttypmod) END AS type,
         NOT a.attnotnull AS nullable,
         a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL AS has_default,
         CASE WHEN a.attgenerated <> '' THEN pg_get_expr(d.adbin, d.adrelid)
              WHEN a.attidentity = 'a' THEN '' END AS generated_as
  FROM pg_attribute a
  JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p')
  JOIN pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
  WHERE a.attrelid = to_regclass($1) AND a.attnum > 0 AND NOT a.attisdropped
  ORDER BY a.attnum`;

const UNIQUE_INDEXES = `
  SELECT i.indisprimary AS is_primary, array_agg(a.attname::text ORDER BY k.place) AS columns
  FROM pg_index i
  CROSS JOIN unnest(i.indkey) WITH ORDINALITY AS k(attnum, place)
  JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
  WHERE i.indrelid = to_regclass($1) AND i.indisunique AND k.place <= i.indnkeyatts
    AND i.indpred IS NULL AND i.indexprs IS NULL
  GROUP BY i.indexrelid, i.indisprimary
  ORDER BY i.indexrelid`;

interface ColumnRow {
  name: string;
  type: string;
  nullable: boolean;
  has_default: boolean;
  generated_as: string | null;
}

export async function describePostgresTable(
  database: Database,
  id: TableId,
): Promise<Table | null> {
  const [columns, indexes] = await Promise.all([
    database.rows<ColumnRow>(COLUMNS, [quoteTable(id)]),
    database.rows<{ is_primary: boolean; columns: string[] }>(UNIQUE_INDEXES, [quoteTable(id)]),
  ]);
  if (columns.length === 0) return null;

  const names = columns.map(({ name }) => name);
  return {
    ...id,
    columns: columns.map((row) => ({
      name: row.name,
      type: parsePostgresType(row.type),
      sqlType: row.type,
      nullable: row.nullable,
      hasDefault: row.has_default,
      generatedFrom: row.generated_as === null ? null : namesUsedBy(row.generated_as, names),
    })),
    primaryKey: indexes.find((index) => index.is_primary)?.columns ?? [],
    uniqueKeys: indexes.filter((index) => !index.is_primary).map((index) => index.columns),
  };
}

export function parsePostgresType(sql: string): ValueType {
  if (sql.endsWith("[]")) return { kind: "array", element: parsePostgresType(sql.slice(0, -2)) };
  if (sql === "json" || sql === "jsonb") return { kind: "json", refusesNul: sql === "jsonb" };
  const type = parseScalarType(sql, 6);
  return type.kind === "text" ? { ...type, refusesNul: true } : type;
}
