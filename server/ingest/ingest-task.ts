import type { Step, Task, TaskContext } from "@/server/runtime/program";
import type { FieldWatch } from "./field-watch";
import { type Batch, gatherBatch } from "./gather-batch";
import type { Pipeline } from "./pipeline";
import type { RateLimit } from "./rate-limit";

/** Moves one partition into the table. */
export class IngestTask implements Task {
  /** Taken from the feed but not yet a step, and kept through failures. */
  private pending: Batch | null = null;
  private lastGatheredAt = -Infinity;
  /** Saved as the task's state. */
  private generation: number | undefined;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly context: TaskContext,
    private readonly rateLimit: RateLimit | null,
    private readonly fields: FieldWatch,
  ) {
    this.generation = context.state === undefined ? undefined : Number(context.state);
  }

  async next(): Promise<Step | null> {
    this.pending ??= await this.gather();
    if (!this.pending) return null;
    const step = await this.prepare(this.pending);
    this.pending = null;
    return step;
  }

  private async gather(): Promise<Batch | null> {
    const { context, rateLimit } = this;
    const { maxRecords, maxWaitMs } = this.pipeline.spec.batch;
    const most = Math.min(maxRecords, rateLimit?.largestBatch(context.workerShare) ?? Infinity);
    // Counted from the last batch, so that a record after a quiet spell does not wait at all.
    const batch = await gatherBatch(context, most, this.lastGatheredAt + maxWaitMs);
    this.lastGatheredAt = performance.now();
    await rateLimit?.admit(batch?.records.length ?? 0, context.workerShare, context.signal);
    return batch;
  }

  private async prepare({ records, nextOffset, oversized }: Batch): Promise<Step> {
    const startedAt = performance.now();
    const { pipeline } = this;
    const { topic, topicId, partition } = this.context.inputs[0];

    const table = await pipeline.ready(oversized ? [] : records);
    if (table) this.generation ??= await pipeline.generationOf(topic, topicId);
    const source = { topic, partition, generation: this.generation ?? 0 };

    const { version, mapped } = await pipeline.mapForWriting(
      table,
      oversized ? [] : records,
      source,
    );
    if (oversized) mapped.bad.push(oversized);
    if (version) this.fields.see(version.written.columns, mapped.rows);
    const apply = pipeline.applierOf(version, records, mapped, source, {
      beforeSending: this.context.checkLease,
    });
    return {
      offsets: [nextOffset],
      state: this.generation?.toString(),
      preparedInMs: performance.now() - startedAt,
      apply,
    };
  }
}
