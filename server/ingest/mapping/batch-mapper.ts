import type { JobSpec } from "@/lib/schemas/job-spec";
import type { JsonObject } from "@/lib/values/json";
import { abbreviate, NEEDS_LITERALS } from "@/lib/values/misfit";
import type { Row, Table } from "@/server/database/table";
import { BadRecord } from "@/server/formats/bad-record";
import { isOriginKey, ORIGIN } from "@/server/ingest/origin";
import type { DocumentReader } from "@/server/ingest/shapes/document-reader";
import type { KafkaRecord, TopicPartition } from "@/server/kafka/types";
import { DELETED_COLUMN } from "./column-names";
import { RowMapper } from "./row-mapper";
import { type Expiry, TimeCheck } from "./time-check";

export interface Source extends TopicPartition {
  generation: number;
}

export interface MappedBatch {
  rows: Row[];
  /** The record behind each row. */
  sources: KafkaRecord[];
  /** Those of `rows` that hold only a key to delete, in a table that cannot flag them. */
  deletes: Set<Row>;
  bad: { record: KafkaRecord; reason: string; field: string | null; problem: string }[];
  skipped: number;
  /** Records with fields that the table lacks. Once it has them, map the batch again. */
  wantColumns: KafkaRecord[];
}

export const emptyBatch = (): MappedBatch => ({
  rows: [],
  sources: [],
  deletes: new Set(),
  bad: [],
  skipped: 0,
  wantColumns: [],
});

/** Turns one partition's records into rows of one version of a table. */
export class BatchMapper {
  private readonly mapper: RowMapper;
  private readonly times: TimeCheck;
  private readonly at: Record<keyof typeof ORIGIN | "deleted", number>;
  private readonly takesArrays: boolean;
  /** Set for good by the first number that goes into a text column. */
  private parsesLiterally = false;
  private hasHomeless = false;

  constructor(
    table: Table,
    key: string[],
    private readonly spec: JobSpec,
    private readonly reader: DocumentReader,
    expiry: Expiry | null,
  ) {
    this.mapper = new RowMapper(table, key, spec.destination);
    this.times = new TimeCheck(table, expiry);
    const indexOf = (name: string) => table.columns.findIndex((column) => column.name === name);
    this.at = {
      topic: indexOf(ORIGIN.topic),
      generation: indexOf(ORIGIN.generation),
      partition: indexOf(ORIGIN.partition),
      offset: indexOf(ORIGIN.offset),
      timestamp: indexOf(ORIGIN.timestamp),
      index: indexOf(ORIGIN.index),
      deleted: indexOf(DELETED_COLUMN),
    };
    this.takesArrays = !isOriginKey(key) || key.includes(ORIGIN.index);
  }

  map(records: KafkaRecord[], source: Source): MappedBatch {
    const batch = emptyBatch();
    this.times.setNow(Date.now());
    for (const record of records) this.mapRecord(record, source, batch);
    return batch;
  }

  private mapRecord(record: KafkaRecord, source: Source, batch: MappedBatch): void {
    const { rows, sources } = batch;
    const rowsBefore = rows.length;
    this.hasHomeless = false;
    try {
      const found = this.reader.read(record, this.parsesLiterally);
      if (found === null) {
        if (this.spec.source.tombstones === "delete") this.addDeletion(record, source, batch);
      } else if (Array.isArray(found)) {
        if (found.length > 1 && !this.takesArrays) throw arrayWithoutIndex();
        for (const [index, document] of found.entries())
          this.addRow(document, record, source, index, rows);
      } else {
        this.addRow(found, record, source, 0, rows);
      }
      if (rows.length === rowsBefore) batch.skipped++;
      while (sources.length < rows.length) sources.push(record);
    } catch (thrown) {
      rows.length = rowsBefore;
      if (thrown === NEEDS_LITERALS && !this.parsesLiterally) {
        this.parsesLiterally = true;
        this.mapRecord(record, source, batch);
        return;
      }
      if (!(thrown instanceof BadRecord)) throw thrown;
      batch.bad.push({ record, ...thrown });
    }
    if (this.hasHomeless) batch.wantColumns.push(record);
  }

  private addRow(
    document: JsonObject,
    record: KafkaRecord,
    source: Source,
    index: number,
    rows: Row[],
  ): void {
    const { mapper } = this;
    const row = mapper.map(document);
    mapper.requireValues(row);
    this.addOrigin(row, record, source, index);
    if (!this.times.keeps(row)) return;
    if (mapper.homeless.length > 0) this.placeHomeless(row, document);
    rows.push(row);
  }

  private addDeletion(record: KafkaRecord, source: Source, batch: MappedBatch): void {
    const row = this.mapper.mapKey(this.reader.readKey(record, this.mapper.soleKeyField));
    this.addOrigin(row, record, source, 0);
    if (!this.times.keeps(row)) return;
    if (this.at.deleted >= 0) row[this.at.deleted] = true;
    else batch.deletes.add(row);
    batch.rows.push(row);
  }

  private addOrigin(row: Row, record: KafkaRecord, source: Source, index: number): void {
    const { at } = this;
    if (at.topic >= 0) row[at.topic] = source.topic;
    if (at.generation >= 0) row[at.generation] = source.generation;
    if (at.partition >= 0) row[at.partition] = source.partition;
    if (at.offset >= 0) row[at.offset] = record.offset;
    if (at.timestamp >= 0) row[at.timestamp] = storableTime(record.timestamp);
    if (at.index >= 0) row[at.index] = index;
    if (at.deleted >= 0) row[at.deleted] = false;
  }

  private placeHomeless(row: Row, document: JsonObject): void {
    const { newFields } = this.spec.destination;
    if (newFields === "ignore") return;
    if (newFields === "add") {
      if (this.mapper.overflowInto(row, document)) return;
      this.hasHomeless = true;
    }
    const field = abbreviate(this.mapper.homeless[0] ?? "");
    throw new BadRecord(
      `The table has no column for \`${field}\`, or for a part of it. Add one, or list the field in destination.ignore.`,
      field,
      "No column",
    );
  }
}

const YEAR_10000_MS = Date.UTC(10_000, 0, 1);

/** A producer can stamp a record with any number, and no column holds them all. */
const storableTime = (ms: number) => (ms < YEAR_10000_MS ? ms : null);

function arrayWithoutIndex(): BadRecord {
  return new BadRecord(
    `The record makes several rows, and the table's key cannot tell them apart. Use a table with ${ORIGIN.index} in its key.`,
    null,
    "Several rows under one key",
  );
}
