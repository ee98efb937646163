import type { JobSource, Transform } from "@/lib/schemas/job-source";
import type { JobSpec } from "@/lib/schemas/job-spec";
import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import { BadRecord } from "@/server/formats/bad-record";
import { isConnectEnvelope, unwrapConnect } from "@/server/formats/connect";
import { isReordering, namesIn, parseCsv } from "@/server/formats/csv";
import { decodeJson } from "@/server/formats/json";
import { decodeText } from "@/server/formats/text";
import type { KafkaRecord } from "@/server/kafka/types";
import { explode } from "./explode";
import { compileTransforms, setField, type TransformStep } from "./transforms";

/** An array where a record can make several rows, and an empty one where it makes none. */
export type Documents = JsonObject | JsonObject[];

/** Turns a record into the objects that become rows: decode, unwrap, explode, add, transform. */
export class DocumentReader {
  private readonly explodePath: string[] | undefined;
  /** A key goes through the same changes as its row's fields did. */
  private readonly keySteps: TransformStep[];
  private readonly isPlain: boolean;
  /** An expression tells 48 from 48.0. */
  private readonly needsLiterals: boolean;

  static async of({
    source,
    transforms = [],
  }: Pick<JobSpec, "source" | "transforms">): Promise<DocumentReader> {
    return new DocumentReader(source, transforms, await compileTransforms(transforms));
  }

  private constructor(
    private readonly source: JobSource,
    transforms: Transform[],
    private readonly steps: TransformStep[],
  ) {
    this.explodePath = source.explode?.split(".");
    this.isPlain = !source.explode && !source.fields?.length && steps.length === 0;
    this.needsLiterals = transforms.some((transform) => !("rename" in transform));
    this.keySteps = steps.filter((_, index) => !("filter" in (transforms[index] ?? {})));
  }

  /** Null for a tombstone. Throws a `BadRecord`. */
  read(record: KafkaRecord, literally: boolean): Documents | null {
    const bytes = record.value;
    const decoded = bytes && this.decode(decodeText(bytes), literally || this.needsLiterals);
    if (decoded === null || this.isPlain) return decoded;

    const { explodePath } = this;
    const outer = Array.isArray(decoded) ? decoded : [decoded];
    const documents = explodePath
      ? outer.reduce<JsonObject[]>((rows, one) => explode(one, explodePath, rows), [])
      : outer;
    const extras = this.extraFields(record);
    const kept = documents.filter((document) => {
      for (const [name, value] of extras) addField(document, name, value);
      return this.steps.every((step) => step(document));
    });
    return explodePath || Array.isArray(decoded) ? kept : (kept[0] ?? []);
  }

  /** The fields that a tombstone's key gives. A key that is no object is the value of `soleField`. */
  readKey(record: KafkaRecord, soleField: string | undefined): JsonObject {
    const key = keyOf(record);
    if (key === null)
      throw new BadRecord("The tombstone has no key, so it names no row to delete.");
    const fields = isJsonObject(key) ? key : {};
    for (const [name, value] of this.extraFields(record)) setField(fields, name, value);
    if (!isJsonObject(key) && soleField !== undefined) setField(fields, soleField, key);
    for (const step of this.keySteps) step(fields);
    return fields;
  }

  private decode(text: string, literally: boolean): Documents | null {
    if (this.source.format === "csv") return this.decodeCsv(text, literally);
    let value = decodeJson(text, literally);
    if (this.source.envelope === "connect") {
      if (!isConnectEnvelope(value))
        throw new BadRecord("The value is not Kafka Connect's {schema, payload}.");
      value = unwrapConnect(value);
      if (value === null) return null;
    }
    if (isJsonObject(value) || (Array.isArray(value) && value.every(isJsonObject))) return value;
    throw new BadRecord(
      `The value is ${abbreviate(stringifyJson(value))}, but a row needs a JSON object or an array of objects.`,
      null,
      "Not an object",
    );
  }

  private decodeCsv(text: string, literally: boolean): Documents {
    const { delimiter = ",", columns = [] } = this.source.csv ?? {};
    const documents: JsonObject[] = [];
    const lines = /\S/.test(text) ? parseCsv(text, delimiter, literally) : [];
    let order = columns;
    for (const cells of lines) {
      if (cells.length !== columns.length) {
        const reason = `The line has ${cells.length} fields, where the header has ${columns.length}.`;
        throw new BadRecord(reason, null, "Wrong number of fields");
      }
      if (isReordering(cells, columns)) {
        order = namesIn(cells);
        if (lines.length === 1 && order.join() !== columns.join()) throw headerChanged(order);
        continue;
      }
      const document = {};
      for (const [index, name] of order.entries()) setField(document, name, cells[index] ?? null);
      documents.push(document);
    }
    return documents.length === 1 ? (documents[0] ?? []) : documents;
  }

  private extraFields(record: KafkaRecord): [string, Json][] {
    return (this.source.fields ?? []).map((extra) => {
      if (extra.from === "header") {
        const bytes = record.headers.findLast(({ name }) => name === extra.header)?.value ?? null;
        return [extra.field, bytes && decodeText(bytes, `header ${extra.header}`)];
      }
      if (extra.member === undefined)
        return [extra.field, record.key && decodeText(record.key, "key")];
      const key = keyOf(record);
      if (key !== null && !isJsonObject(key))
        throw new BadRecord("The key is not a JSON object.", extra.field);
      return [
        extra.field,
        key && Object.hasOwn(key, extra.member) ? (key[extra.member] ?? null) : null,
      ];
    });
  }
}

/** As JSON when it is an object or a quoted string, and otherwise as text. */
function keyOf({ key }: KafkaRecord): Json {
  const text = key && decodeText(key, "key");
  if (text === null || !/^\s*[{"]/.test(text)) return text;
  const value = decodeJson(text, true, "key");
  return isConnectEnvelope(value) ? unwrapConnect(value) : value;
}

function addField(document: JsonObject, name: string, value: Json): void {
  if (Object.hasOwn(document, name)) {
    throw new BadRecord(
      `The value has its own field \`${name}\`. Choose another name in source.fields.`,
      name,
    );
  }
  setField(document, name, value);
}

function headerChanged(order: string[]): BadRecord {
  return new BadRecord(
    `This header has the fields in another order (${order.join(", ")}), but later records are still read by position. Change source.csv.columns, and reload from here.`,
    null,
    "Header changed",
  );
}
