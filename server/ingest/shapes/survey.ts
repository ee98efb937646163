import type { JsonObject } from "@/lib/values/json";
import { Shape } from "@/lib/values/shape";
import { BadRecord } from "@/server/formats/bad-record";
import type { KafkaRecord } from "@/server/kafka/types";
import type { DocumentReader } from "./document-reader";

/** What a set of records holds. */
export interface Survey {
  documents: JsonObject[];
  /** By field, in the order first seen. */
  fields: Map<string, Shape>;
  /** The records that could not be read. */
  bad: Map<KafkaRecord, BadRecord>;
  /** Some record holds an array of rows. */
  hasArrays: boolean;
}

export function survey(
  reader: DocumentReader,
  records: KafkaRecord[],
  ignore: string[] = [],
): Survey {
  const all = new Shape();
  const result: Survey = { documents: [], fields: all.fields, bad: new Map(), hasArrays: false };
  for (const record of records) {
    try {
      const found = reader.read(record, true) ?? [];
      result.hasArrays ||= Array.isArray(found) && found.length > 0;
      for (const document of [found].flat()) {
        result.documents.push(document);
        all.add(document);
      }
    } catch (thrown) {
      if (!(thrown instanceof BadRecord)) throw thrown;
      result.bad.set(record, thrown);
    }
  }
  for (const field of ignore) result.fields.delete(field);
  return result;
}
