import { WeirError } from "@/lib/errors";
import type { Trace } from "@/lib/schemas/audit";
import { compileCast } from "@/lib/values/cast";
import { isJsonObject, type Json, parseJsonLiterally } from "@/lib/values/json";
import { Misfit } from "@/lib/values/misfit";
import type { Value } from "@/lib/values/types";
import type { Column } from "@/server/database/table";
import type { Audit } from "./audit";
import { originOf } from "./audited-table";
import { tracedRow, traceRecord } from "./trace-record";

export function askedKeyOf({ table }: Audit): Column[] {
  table.requireKey();
  return table.lookupColumns;
}

export async function traceRow(audit: Audit, key: string, signal: AbortSignal): Promise<Trace> {
  const { table, pipeline } = audit;
  const columns = askedKeyOf(audit);
  const values = parseKey(key, columns);
  await table.refresh();
  const [row] = (await table.lookUp([values])).values();

  const origin = row ? originOf(row) : null;
  const rows = row ? [tracedRow(audit, row)] : [];
  const rest = { origin, record: null, replacedBy: null, rows, rowCount: rows.length };
  if (!row)
    return { outcome: "no-row", message: `${table.name} has no row with this key.`, ...rest };
  if (!origin) {
    const message = table.hasOrigin
      ? "Its origin columns are empty: it is older than they are, or something else wrote it."
      : `${table.name} has no origin columns, so its rows do not say which record they came from.`;
    return { outcome: "no-origin", message, ...rest };
  }
  if (!(await pipeline.topics()).includes(origin.topic)) {
    const message = `The row came from \`${origin.topic}\`, which this job does not read.`;
    return { outcome: "no-record", message, ...rest };
  }
  return traceRecord(audit, origin, signal);
}

function parseKey(text: string, columns: Column[]): Map<string, Value> {
  const given = parseOrNull(text);
  return new Map(
    columns.map(({ name, type }) => {
      const value = isJsonObject(given) && Object.hasOwn(given, name) ? given[name] : null;
      if (value === null || value === undefined) {
        throw new WeirError(
          "invalid",
          `The key has no value for \`${name}\`. Give a JSON object with ${columns.map((column) => column.name).join(", ")}.`,
        );
      }
      try {
        return [name, compileCast(type)(value)];
      } catch (thrown) {
        if (!(thrown instanceof Misfit)) throw thrown;
        throw new WeirError(
          "invalid",
          `\`${name}\` is ${thrown.example}, which ${thrown.problem}.`,
        );
      }
    }),
  );
}

function parseOrNull(text: string): Json {
  try {
    return parseJsonLiterally(text);
  } catch {
    return null;
  }
}
