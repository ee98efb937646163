import { isJsonObject, type JsonObject, stringifyJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import { Shape } from "@/lib/values/shape";
import { BadRecord, decodeJson } from "@/server/formats/json";
import type { KafkaRecord } from "@/server/kafka/types";

/** The objects in a record, each of which becomes a row. A tombstone has none. */
export function documentsOf(record: KafkaRecord, literally: boolean): JsonObject | JsonObject[] {
  const bytes = record.value;
  if (bytes === null) return [];
  const value = decodeJson(bytes, literally);
  if (isJsonObject(value) || (Array.isArray(value) && value.every(isJsonObject))) return value;
  throw new BadRecord(
    `The value is ${abbreviate(stringifyJson(value))}, but a row needs a JSON object or an array of objects.`,
  );
}

/** What a set of records holds. */
export interface Survey {
  documents: JsonObject[];
  /** By field, in the order first seen. */
  fields: Map<string, Shape>;
  /** One for each record that holds no objects. */
  problems: BadRecord[];
  hasArrays: boolean;
}

export function survey(records: KafkaRecord[], ignore: string[] = []): Survey {
  const result: Survey = { documents: [], fields: new Map(), problems: [], hasArrays: false };
  for (const record of records) {
    try {
      const found = documentsOf(record, true);
      result.hasArrays ||= Array.isArray(found) && found.length > 0;
      for (const document of [found].flat()) result.documents.push(document);
    } catch (thrown) {
      if (!(thrown instanceof BadRecord)) throw thrown;
      result.problems.push(thrown);
    }
  }

  const all = new Shape();
  for (const document of result.documents) all.add(document);
  result.fields = all.fields;
  for (const field of ignore) result.fields.delete(field);
  return result;
}
