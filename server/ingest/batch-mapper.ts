import type { JobSpec } from "@/lib/schemas/job-spec";
import type { JsonObject } from "@/lib/values/json";
import { abbreviate, NEEDS_LITERALS } from "@/lib/values/misfit";
import type { Row, Table } from "@/server/database/table";
import { BadRecord } from "@/server/formats/json";
import type { KafkaRecord, TopicPartition } from "@/server/kafka/types";
import { documentsOf } from "./documents";
import { isOriginKey, ORIGIN } from "./origin";
import { RowMapper } from "./row-mapper";

export interface Source extends TopicPartition {
  generation: number;
}

export interface MappedBatch {
  rows: Row[];
  /** The record behind each row. */
  sources: KafkaRecord[];
  bad: { record: KafkaRecord; reason: string; field: string | null }[];
  skipped: number;
  /** Records with fields that the table lacks. Once it has them, map the batch again. */
  wantColumns: KafkaRecord[];
}

/** Turns one partition's records into rows of one version of a table. */
export class BatchMapper {
  private readonly mapper: RowMapper;
  private readonly origin: Record<keyof typeof ORIGIN, number>;
  private readonly takesArrays: boolean;
  /** Set for good by the first number that goes into a text column. */
  private parsesLiterally = false;
  private hasHomeless = false;

  constructor(
    table: Table,
    key: string[],
    private readonly destination: JobSpec["destination"],
  ) {
    this.mapper = new RowMapper(table, key, destination);
    const indexOf = (name: string) => table.columns.findIndex((column) => column.name === name);
    this.origin = {
      topic: indexOf(ORIGIN.topic),
      generation: indexOf(ORIGIN.generation),
      partition: indexOf(ORIGIN.partition),
      offset: indexOf(ORIGIN.offset),
      timestamp: indexOf(ORIGIN.timestamp),
      index: indexOf(ORIGIN.index),
    };
    this.takesArrays = !isOriginKey(key) || key.includes(ORIGIN.index);
  }

  map(records: KafkaRecord[], source: Source): MappedBatch {
    const batch: MappedBatch = { rows: [], sources: [], bad: [], skipped: 0, wantColumns: [] };
    for (const record of records) this.mapRecord(record, source, batch);
    return batch;
  }

  private mapRecord(record: KafkaRecord, source: Source, batch: MappedBatch): void {
    const { rows, sources } = batch;
    const rowsBefore = rows.length;
    this.hasHomeless = false;
    try {
      const found = documentsOf(record, this.parsesLiterally);
      if (Array.isArray(found)) {
        if (found.length > 1 && !this.takesArrays) throw arrayWithoutIndex();
        for (const [index, document] of found.entries())
          rows.push(this.rowOf(document, record, source, index));
      } else {
        rows.push(this.rowOf(found, record, source, 0));
      }
      if (rows.length === rowsBefore) batch.skipped++;
      while (sources.length < rows.length) sources.push(record);
    } catch (thrown) {
      rows.length = rowsBefore;
      if (thrown === NEEDS_LITERALS) {
        this.parsesLiterally = true;
        this.mapRecord(record, source, batch);
        return;
      }
      if (!(thrown instanceof BadRecord)) throw thrown;
      batch.bad.push({ record, reason: thrown.reason, field: thrown.field });
    }
    if (this.hasHomeless) batch.wantColumns.push(record);
  }

  private rowOf(document: JsonObject, record: KafkaRecord, source: Source, index: number): Row {
    const { mapper, origin } = this;
    const row = mapper.map(document);
    mapper.requireValues(row);
    if (mapper.homeless.length > 0) this.placeHomeless(row, document);

    if (origin.topic >= 0) row[origin.topic] = source.topic;
    if (origin.generation >= 0) row[origin.generation] = source.generation;
    if (origin.partition >= 0) row[origin.partition] = source.partition;
    if (origin.offset >= 0) row[origin.offset] = record.offset;
    if (origin.timestamp >= 0) row[origin.timestamp] = plausibleTime(record.timestamp);
    if (origin.index >= 0) row[origin.index] = index;
    return row;
  }

  private placeHomeless(row: Row, document: JsonObject): void {
    const { newFields } = this.destination;
    if (newFields === "ignore") return;
    if (newFields === "add") {
      if (this.mapper.overflowInto(row, document)) return;
      this.hasHomeless = true;
    }
    const field = abbreviate(this.mapper.homeless[0] ?? "");
    throw new BadRecord(
      `The table has no column for \`${field}\`, or for a part of it. Add one, or list the field in destination.ignore.`,
      field,
    );
  }
}

const YEAR_10000_MS = Date.UTC(10_000, 0, 1);

/** A producer can stamp a record with any number, and no column holds them all. */
const plausibleTime = (ms: number) => (ms < YEAR_10000_MS ? ms : null);

function arrayWithoutIndex(): BadRecord {
  return new BadRecord(
    `The value is an array, and the table's key cannot tell its rows apart. Use a table with ${ORIGIN.index} in its key.`,
  );
}
