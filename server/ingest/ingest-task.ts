import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Table } from "@/server/database/table";
import type { Rejection } from "@/server/database/table-writer";
import type { KafkaRecord } from "@/server/kafka/types";
import type { Outcome, Step, Task, TaskContext } from "@/server/runtime/program";
import type { MappedBatch, Source } from "./batch-mapper";
import { survey } from "./documents";
import { type Batch, gatherBatch } from "./gather-batch";
import type { TableDestination, TableVersion } from "./table-destination";

export interface IngestJob {
  spec: JobSpec;
  destination: TableDestination;
  /** Creates the table, now that there are records to infer it from. */
  createTable(records: KafkaRecord[]): Promise<TableVersion | null>;
  generationOf(topic: string, table: Table): Promise<number>;
}

/** Moves one partition into the table. */
export class IngestTask implements Task {
  /** Taken from the feed but not yet a step, and kept through failures. */
  private pending: Batch | null = null;
  private lastGatheredAt = -Infinity;
  /** Saved as the task's state. */
  private generation: number | undefined;

  constructor(
    private readonly job: IngestJob,
    private readonly context: TaskContext,
  ) {
    this.generation = context.state === undefined ? undefined : Number(context.state);
  }

  async next(): Promise<Step | null> {
    const { batch: limits } = this.job.spec;
    // Counted from the last batch, so that a record after a quiet spell does not wait at all.
    this.pending ??= await gatherBatch(
      this.context,
      limits,
      this.lastGatheredAt + limits.maxWaitMs,
    );
    if (!this.pending) return null;
    this.lastGatheredAt = performance.now();

    const step = await this.prepare(this.pending);
    this.pending = null;
    return step;
  }

  private async prepare({ records, nextOffset }: Batch): Promise<Step> {
    const startedAt = performance.now();
    const { destination } = this.job;
    const { topic, partition } = this.context.inputs[0];

    let version = (await destination.current()) ?? (await this.job.createTable(records));
    if (version) this.generation ??= await this.job.generationOf(topic, version.table);
    const source = { topic, partition, generation: this.generation ?? 0 };

    let mapped = version?.mapper.map(records, source) ?? withoutRows(records);
    while (mapped.wantColumns.length > 0) {
      const widened = await destination.addColumnsFor(mapped.wantColumns);
      if (!widened || widened === version) break;
      version = widened;
      mapped = version.mapper.map(records, source);
    }

    const apply = applierOf(version, records, mapped, source, this.context.checkLease);
    const state = this.generation?.toString();
    return { offsets: [nextOffset], state, preparedInMs: performance.now() - startedAt, apply };
  }
}

/**
 * Holds on to the encoded request but not to the rows: keeping them alive until the write ends
 * doubled the time spent collecting garbage. When one is refused, the records are mapped again.
 */
function applierOf(
  version: TableVersion | null,
  records: KafkaRecord[],
  mapped: MappedBatch,
  source: Source,
  checkLease: () => void,
): Step["apply"] {
  const send = version?.writer.prepare(mapped.rows);
  const ifAllLand = outcomeOf(records.length, mapped, [], source);
  const hasRows = mapped.rows.length > 0;
  return async () => {
    if (!version || !hasRows || (await send?.(checkLease))) return ifAllLand;
    const again = version.mapper.map(records, source);
    return outcomeOf(
      records.length,
      again,
      await version.writer.write(again.rows, checkLease),
      source,
    );
  };
}

/** For a batch with nothing to infer a table from: each record is bad or empty. */
function withoutRows(records: KafkaRecord[]): MappedBatch {
  const bad = records.flatMap((record) =>
    survey([record]).problems.map(({ reason, field }) => ({ record, reason, field })),
  );
  return { rows: [], sources: [], bad, skipped: records.length - bad.length, wantColumns: [] };
}

function outcomeOf(
  read: number,
  mapped: MappedBatch,
  rejections: Rejection[],
  source: Source,
): Outcome {
  const bad = new Map(mapped.bad.map((letter) => [letter.record, letter]));
  if (rejections.length > 0) {
    const recordOf = new Map(mapped.rows.map((row, index) => [row, mapped.sources[index]]));
    for (const { row, reason } of rejections) {
      const record = recordOf.get(row);
      if (record)
        bad.set(record, {
          record,
          reason: `The database refused the row: ${reason}.`,
          field: null,
        });
    }
  }
  return {
    counts: { read, written: mapped.rows.length - rejections.length, replaced: 0, rows: mapped.rows.length, skipped: mapped.skipped },
    deadLetters: [...bad.values()].map((letter) => ({ ...source, ...letter })),
  };
}
