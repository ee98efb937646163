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
  const result: Survey = { documents: [], fields: new Map(), bad: new Map(), hasArrays: false };
  for (const record of records) {
    try {
      const found = reader.read(record, true) ?? [];
      result.hasArrays ||= Array.isArray(found) && found.length > 0;
      for (const document of [found].flat()) result.documents.push(document);
    } catch (thrown) {
      if (!(thrown instanceof BadRecord)) throw thrown;
      result.bad.set(record, thrown);
    }
  }
  return { ...result, fields: shapesOf(result.documents, ignore) };
}

export function shapesOf(documents: JsonObject[], ignore: string[]): Map<string, Shape> {
  const all = new Shape();
  for (const document of documents) all.add(document);
  for (const field of ignore) all.fields.delete(field);
  return all.fields;
}
