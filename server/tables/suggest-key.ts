import { compileCast } from "@/lib/values/cast";
import { snakeCase } from "@/lib/values/infer";
import { type JsonObject, stringifyJson } from "@/lib/values/json";
import { canBeKey } from "@/server/ingest/define-table";
import type { InferredColumn } from "@/server/ingest/infer-columns";

const IDENTIFIER = /(^|_)(id|uuid|key|name|device|sensor|host|source)$|id$/;

/** The first identifier, alone or with a time, that tells all the sampled rows apart. */
export function suggestKey(columns: InferredColumn[], documents: JsonObject[]): string[] | null {
  const alwaysPresent = columns.filter(
    ({ field, type }) =>
      field !== null &&
      canBeKey(type) &&
      documents.every((document) => (document[field] ?? null) !== null),
  );
  const namesOf = (chosen: InferredColumn[]) => chosen.slice(0, 5).map(({ path }) => path.join());
  const times = namesOf(alwaysPresent.filter(({ type }) => type.kind === "time"));
  const ids = namesOf(
    alwaysPresent.filter(
      ({ type, field }) => type.kind !== "time" && IDENTIFIER.test(snakeCase(field ?? "")),
    ),
  );

  // In a small sample a device's id is unique by chance, so only a record's own id stands alone.
  const alone =
    times.length > 0 ? ids.filter((id) => /^(event_?|message_?)?(id|uuid)$/.test(id)) : ids;
  const candidates = [
    ...alone.map((id) => [id]),
    ...ids.flatMap((id) => times.map((time) => [id, time])),
  ];
  return candidates.find((key) => countCollisions(columns, key, documents) === 0) ?? null;
}

/** How many of the documents a later one would replace. */
export function countCollisions(
  columns: InferredColumn[],
  key: string[],
  documents: JsonObject[],
): number {
  const parts = columns.filter(({ path }) => key.includes(path.join()));
  if (parts.some(({ field }) => field === null)) return 0;

  const readers = parts.map(({ field, type }) => ({ field: field ?? "", cast: compileCast(type) }));
  const keys = documents.flatMap((document) => {
    try {
      const values = readers.map(({ field, cast }) => {
        const value = document[field] ?? null;
        return value === null ? null : cast(value);
      });
      return values.includes(null) ? [] : stringifyJson(values);
    } catch {
      return []; // A dead letter replaces nothing.
    }
  });
  return keys.length - new Set(keys).size;
}
