import { isJsonObject, type Json, type JsonObject } from "@/lib/values/json";
import { BadRecord } from "@/server/formats/bad-record";

/** Each row repeats its ancestors' fields, so a small record could otherwise make a huge batch. */
export const MAX_ROWS_PER_RECORD = 100_000;

/**
 * One object for each element of the array at `path`, with the other fields of everything above it.
 * Where a name is taken from above, the lower field gets its array's name in front.
 */
export function explode(
  document: JsonObject,
  path: string[],
  rows: JsonObject[] = [],
): JsonObject[] {
  const [name, ...deeper] = path;
  if (name === undefined) {
    if (rows.push(document) <= MAX_ROWS_PER_RECORD) return rows;
    throw new BadRecord(
      `The record makes more than ${MAX_ROWS_PER_RECORD} rows.`,
      null,
      "Too many rows",
    );
  }
  if (!Object.hasOwn(document, name)) return rows;

  const { [name]: nested = null, ...above } = document;
  for (const element of Array.isArray(nested) ? nested : nested === null ? [] : [nested]) {
    if (deeper.length > 0 && !isJsonObject(element)) {
      throw new BadRecord(
        `Field \`${name}\` holds something other than objects, so \`${deeper[0]}\` cannot be found in it.`,
        name,
      );
    }
    explode(merge(above, name, element, deeper[0]), deeper, rows);
  }
  return rows;
}

function merge(
  above: JsonObject,
  name: string,
  element: Json,
  next: string | undefined,
): JsonObject {
  if (!isJsonObject(element)) return { ...above, [name]: element };
  const fields = new Map(Object.entries(above));
  // The path goes on through the element's field of that name, so the one above makes way.
  if (next !== undefined && fields.has(next)) {
    fields.set(`parent_${next}`, fields.get(next) ?? null);
    fields.delete(next);
  }
  for (const [key, value] of Object.entries(element)) {
    let free = key;
    while (fields.has(free)) free = `${name}_${free}`;
    fields.set(free, value);
  }
  return Object.fromEntries(fields);
}

/** The paths of arrays of objects, with the number of their elements. */
export function arraysIn(documents: JsonObject[]): Map<string, number> {
  const counts = new Map<string, number>();
  const visit = (object: JsonObject, prefix: string) => {
    for (const [key, value] of Object.entries(object)) {
      if (key.includes(".") || counts.size > 100) continue;
      const children = (Array.isArray(value) ? value : [value]).filter(isJsonObject);
      if (Array.isArray(value) && children.length > 0) {
        counts.set(prefix + key, (counts.get(prefix + key) ?? 0) + value.length);
      }
      for (const child of children) visit(child, `${prefix}${key}.`);
    }
  };
  for (const document of documents) visit(document, "");
  return counts;
}
