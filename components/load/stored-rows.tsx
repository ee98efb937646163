import { useMemo } from "react";
import { ResultGrid } from "@/components/sql/result-grid";
import type { SqlColumn } from "@/lib/schemas/sql";

function kindOf(type: string): SqlColumn["kind"] {
  if (/^(object|array|json)|\[\]$/i.test(type)) return "json";
  return /^(bigint|integer|smallint|double|real|numeric)/i.test(type) ? "number" : "text";
}

/** Rows as a table would hold them, one cell for each column. A click opens a row in full. */
export function StoredRows({
  columns,
  rows,
}: {
  columns: { name: string; type: string }[];
  rows: (string | null)[][];
}) {
  const result = useMemo(
    () => ({
      columns: columns.map(({ name, type }) => ({ name, type, kind: kindOf(type) })),
      rows,
    }),
    [columns, rows],
  );
  return (
    <ResultGrid label="Rows as stored" result={result} canTrace={false} heightClass="max-h-64" />
  );
}
