import { kindOf, messageOf, WeirError } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Database } from "@/server/database/database";
import type { Table } from "@/server/database/table";
import { TableWriter } from "@/server/database/table-writer";
import { BadRecord } from "@/server/formats/bad-record";
import type { Cluster } from "@/server/kafka/cluster";
import type { KafkaRecord } from "@/server/kafka/types";
import type { Outcome } from "@/server/runtime/program";
import { findGeneration } from "./destination/generation";
import {
  type Note,
  type Place,
  TableDestination,
  tableGone,
} from "./destination/table-destination";
import type { TableVersion } from "./destination/table-version";
import { emptyBatch, type MappedBatch, type Source } from "./mapping/batch-mapper";
import { outcomeOf } from "./outcome";
import { detectSource, isSettled } from "./shapes/detect-source";
import { DocumentReader } from "./shapes/document-reader";
import { sampleTopics } from "./shapes/sample";
import { type Survey, survey } from "./shapes/survey";
import { topicsOf } from "./topics";

export type { Source };

export interface IngestEnvironment {
  cluster: Cluster;
  database: Database;
  note?: Note;
}

interface Settled {
  version: TableVersion | null;
  sample: Survey;
}

export interface WriteOptions {
  /** Where nothing can tell which of two rows is newer, leave the stored one. */
  keepExisting?: boolean;
  /** Runs just before each statement is sent, and throws to prevent it. */
  beforeSending?: () => void;
}

export async function placeOf({ destination }: JobSpec, database: Database): Promise<Place> {
  return {
    database,
    dialect: (await database.server()).dialect,
    id: await database.resolve(destination.table),
  };
}

export async function openPipeline(
  spec: JobSpec,
  environment: IngestEnvironment,
): Promise<Pipeline> {
  const place = await placeOf(spec, environment.database);
  return new Pipeline(environment, place, await destinationFor(spec, place, environment));
}

async function destinationFor(spec: JobSpec, place: Place, { note = () => {} }: IngestEnvironment) {
  return new TableDestination(place, spec, await DocumentReader.of(spec), note);
}

/** From records to stored rows, for a job's tasks and for redrives, reloads and checks. */
export class Pipeline {
  private readonly writers = new WeakMap<TableVersion, TableWriter>();
  private readonly generations = new Map<string, Promise<number>>();

  constructor(
    private readonly environment: IngestEnvironment,
    readonly place: Place,
    private destination: TableDestination,
  ) {}

  /** With everything that has been detected or inferred so far. */
  get spec(): JobSpec {
    return this.destination.spec;
  }

  topics(): Promise<string[]> {
    return topicsOf(this.environment.cluster, this.spec.source);
  }

  current(): Promise<TableVersion | null> {
    return this.destination.current();
  }

  /** The table that holds the rows, behind the view if there is one, and the upsert's key. */
  async target(): Promise<{ table: Table; key: string[] }> {
    const { written, key } = await this.existing();
    return { table: written, key };
  }

  /** Samples the topics, detects what the spec leaves open, and creates the table if it is missing. */
  async settle(): Promise<Settled> {
    return this.settleFrom(await this.detect([]));
  }

  private async settleFrom(records: KafkaRecord[]): Promise<Settled> {
    const { destination } = this;
    const sample = survey(destination.reader, records, this.spec.destination.ignore);
    return { version: await destination.settle(sample), sample };
  }

  /** For a task or a record with no generation of its own. Remembered by the topic's id. */
  generationOf(topic: string, topicId = topic): Promise<number> {
    const { cluster, database } = this.environment;
    const found =
      this.generations.get(topicId) ??
      this.existing().then(
        async ({ table }) => (await findGeneration(cluster, database, table, topic)).generation,
      );
    this.generations.set(topicId, found);
    found.catch(() => this.generations.delete(topicId));
    return found;
  }

  /** What one partition's records would become. Changes nothing; new columns are only imagined. */
  async map(records: KafkaRecord[], source: Source) {
    if (!isSettled(this.spec.source)) await this.detect(records);
    let version = await this.existing();
    let mapped = version.mapper.map(records, source);
    if (mapped.wantColumns.length > 0) {
      version = this.destination.imagineFor(version, mapped.wantColumns);
      mapped = version.mapper.map(records, source);
    }
    const { rows, sources, deletes, bad, skipped } = mapped;
    return {
      table: version.written,
      key: version.key,
      rows: rows.filter((row) => !deletes.has(row)),
      sources: sources.filter((_, index) => !deletes.has(rows[index] ?? [])),
      deletes: [...deletes],
      deleteSources: sources.filter((_, index) => deletes.has(rows[index] ?? [])),
      bad,
      skipped,
    };
  }

  /** Adds columns and upserts, as the job does. Dead letters are returned, not kept. */
  async write(
    records: KafkaRecord[],
    source: Source,
    options: WriteOptions = {},
  ): Promise<Outcome> {
    const { version, mapped } = await this.mapForWriting(
      await this.ready(records),
      records,
      source,
    );
    return this.applierOf(version, records, mapped, source, options)();
  }

  /** The table for these records; null only if there is none, and they hold nothing to infer one from. */
  async ready(records: KafkaRecord[]): Promise<TableVersion | null> {
    const version = await this.current();
    if (version && isSettled(this.spec.source)) return version;
    const sampled = await this.detect(records).catch((error: unknown) => {
      // Only the header may have come so far, and the next records can make its layout clear.
      throw kindOf(error) === "invalid" ? new WeirError("unavailable", messageOf(error)) : error;
    });
    return (await this.settleFrom(sampled)).version;
  }

  async mapForWriting(table: TableVersion | null, records: KafkaRecord[], source: Source) {
    let version = table;
    let mapped = version?.mapper.map(records, source) ?? this.withoutRows(records);
    while (mapped.wantColumns.length > 0) {
      const widened = await this.destination.addColumnsFor(mapped.wantColumns);
      if (!widened || widened === version) break;
      version = widened;
      mapped = version.mapper.map(records, source);
    }
    return { version, mapped };
  }

  /**
   * Holds on to the encoded request but not to the rows: keeping them alive until the write ends
   * doubled the time spent collecting garbage. When one is refused, the records are mapped again.
   */
  applierOf(
    version: TableVersion | null,
    records: KafkaRecord[],
    mapped: MappedBatch,
    source: Source,
    options: WriteOptions,
  ): () => Promise<Outcome> {
    const { keepExisting = false, beforeSending = () => {} } = options;
    const writer = version && mapped.rows.length > 0 ? this.writerOf(version, keepExisting) : null;
    const { send, newest = [] } = (mapped.deletes.size === 0 && writer?.prepare(mapped.rows)) || {};
    const ifAllLand = outcomeOf(records.length, mapped, newest, [], source);

    return async () => {
      if (!version || !writer || (await send?.(beforeSending))) return ifAllLand;
      const again = version.mapper.map(records, source);
      const rejections = await writer.write(again.rows, beforeSending, again.deletes);
      const refused = new Set(rejections.map(({ row }) => row));
      const stored = writer.newestOf(again.rows.filter((row) => !refused.has(row)));
      return outcomeOf(records.length, again, stored, rejections, source);
    };
  }

  private writerOf(version: TableVersion, keepExisting: boolean): TableWriter {
    const { database, dialect } = this.place;
    const { written, writing } = version;
    if (keepExisting && !writing.guard && !writing.keysAreDistinct) {
      return new TableWriter(database, dialect, written, { ...writing, keepExisting });
    }
    const writer =
      this.writers.get(version) ?? new TableWriter(database, dialect, written, writing);
    this.writers.set(version, writer);
    return writer;
  }

  private async detect(alsoFrom: KafkaRecord[]): Promise<KafkaRecord[]> {
    const sampled = await sampleTopics(this.environment.cluster, await this.topics());
    const found = sampled.flatMap((partition) => partition.records);
    const mark = ({ offset, timestamp, value }: KafkaRecord) =>
      `${offset}/${timestamp}/${value?.length}`;
    const marks = new Set(found.map(mark));
    const records = [...found, ...alsoFrom.filter((record) => !marks.has(mark(record)))];
    const source = detectSource(this.spec.source, records);
    if (source !== this.spec.source) {
      this.destination = await destinationFor(
        { ...this.spec, source },
        this.place,
        this.environment,
      );
    }
    return records;
  }

  private async existing(): Promise<TableVersion> {
    const version = await this.current();
    if (!version) throw tableGone(this.place);
    return version;
  }

  /** While there is no table, each record is empty, unreadable or without the key. */
  private withoutRows(records: KafkaRecord[]): MappedBatch {
    const keyless = new BadRecord(
      `The record has no plain value for a part of the key (${this.spec.destination.key?.join(", ")}).`,
    );
    const bad = records.flatMap((record) => {
      const found = survey(this.destination.reader, [record]);
      const why = found.documents.length > 0 ? keyless : found.bad.get(record);
      return why ? { record, ...why } : [];
    });
    return { ...emptyBatch(), bad, skipped: records.length - bad.length };
  }
}
