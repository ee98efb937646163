import { WeirError } from "@/lib/errors";
import { thePartition } from "@/server/kafka/errors";
import { AT, ATTRIBUTE } from "@/server/kafka/records/batch-layout";
import {
  COMPRESSIONS,
  InflatesTooFar,
  inflate,
  inflateZstd,
  MAX_INFLATED_BYTES,
} from "@/server/kafka/records/compression";
import { RecordCursor } from "@/server/kafka/records/record-cursor";
import type { Batch } from "@/server/kafka/records/split-batches";
import type { KafkaRecord, TopicPartition } from "@/server/kafka/types";

export interface TakeLimits {
  maxRecords: number;
  /** Of uncompressed records. A first record that is larger is still returned. */
  maxBytes: number;
  /** The first offset not to return. */
  stopAt?: number;
}

export interface Slice {
  records: KafkaRecord[];
  bytes: number;
  /** Where the next take starts. It can move even when there are no records. */
  nextOffset: number;
}

/** One fetch's bytes for this partition, which stay in memory until its last batch is read. */
interface Chunk {
  data: Buffer;
  batches: Batch[];
  next: number;
}

/** Roughly what the object that describes a batch costs, which matters when batches are tiny. */
const BATCH_OVERHEAD_BYTES = 96;
/** zstd batches inflated at once. Few, because their size is known only afterwards. */
const ZSTD_AT_ONCE = 4;

/** One partition's fetched batches, decoded only as far as they are taken. */
export class BatchQueue {
  /** Where the next fetch starts. */
  fetchOffset: number;
  private chunks: Chunk[] = [];
  private inflated = new Map<Batch, Buffer>();
  private cursor: RecordCursor | undefined;
  private fetchedBytes = 0;
  private inflatedBytes = 0;

  constructor(
    private readonly source: TopicPartition,
    public position: number,
  ) {
    this.fetchOffset = position;
  }

  get heldBytes(): number {
    return this.fetchedBytes + this.inflatedBytes;
  }

  get isEmpty(): boolean {
    return this.chunks.length === 0;
  }

  add(fetched: Buffer, batches: Batch[]): void {
    const last = batches.at(-1);
    if (!last || last.nextOffset <= this.fetchOffset) return;
    // A copy: a view would keep the whole reply alive, with every other partition's bytes.
    const data = Buffer.allocUnsafeSlow(last.end);
    fetched.copy(data);
    const chunk = { data, batches, next: 0 };
    this.chunks.push(chunk);
    this.fetchedBytes += costOf(chunk);
    this.fetchOffset = last.nextOffset;
  }

  /** Forgets what was fetched; it will be fetched again from the position. */
  clear(): void {
    this.chunks = [];
    this.inflated = new Map();
    this.cursor = undefined;
    this.fetchedBytes = 0;
    this.inflatedBytes = 0;
    this.fetchOffset = this.position;
  }

  /** Adds to `slice` up to the limits. If a batch is unreadable, what came before it stays there. */
  takeInto(slice: Slice, limits: TakeLimits): void {
    const stopAt = limits.stopAt ?? Number.POSITIVE_INFINITY;
    for (let chunk = this.chunks[0]; chunk && this.position < stopAt; chunk = this.chunks[0]) {
      const batch = chunk.batches[chunk.next] as Batch;
      if (batch.hasRecords && batch.baseOffset < stopAt) {
        if (!this.takeRecords(chunk, batch, slice, limits, stopAt)) return;
      }
      this.position = Math.max(this.position, Math.min(batch.nextOffset, stopAt));
      if (batch.nextOffset <= stopAt) this.drop(chunk, batch);
    }
  }

  /** Inflates leading zstd batches, up to about `maxBytes`, as `takeInto` cannot wait for that. */
  async inflateAhead(maxBytes: number): Promise<void> {
    const { inflated } = this;
    const waiting = this.zstdBatchesToInflate();
    for (let atOnce = 1; this.inflatedBytes < maxBytes; ) {
      const group = takeFrom(waiting, atOnce);
      if (group.length === 0) return;
      const bodies = await Promise.allSettled(group.map(({ body }) => inflateZstd(body)));
      const wasCleared = inflated !== this.inflated;
      if (wasCleared) return;
      const before = this.inflatedBytes;
      for (const [index, { batch }] of group.entries()) {
        const body = bodies[index] as PromiseSettledResult<Buffer>;
        // A bad batch is reported only when it is next, so that those before it are read.
        if (body.status === "rejected" && inflated.size > 0) return;
        if (body.status === "rejected") throw this.unreadable(batch, body.reason);
        if (batch.nextOffset > this.position) this.keepInflated(batch, body.value);
      }
      const areSmall = (this.inflatedBytes - before) * ZSTD_AT_ONCE < maxBytes;
      atOnce = areSmall ? ZSTD_AT_ONCE : 1;
    }
  }

  /** Returns whether the batch has been read to its end, or to `stopAt`. */
  private takeRecords(
    chunk: Chunk,
    batch: Batch,
    slice: Slice,
    limits: TakeLimits,
    stopAt: number,
  ) {
    const { records } = slice;
    const { maxBytes } = limits;
    const maxRecords = Math.max(limits.maxRecords, 1);
    if (records.length >= maxRecords || (records.length > 0 && slice.bytes >= maxBytes)) {
      return false;
    }
    try {
      this.cursor ??= this.open(chunk, batch);
      const { cursor } = this;
      if (!cursor) return false;
      while (cursor.offset < this.position) cursor.advance();
      while (cursor.offset < stopAt) {
        const bytes = slice.bytes + cursor.size;
        if (records.length >= maxRecords || (bytes > maxBytes && records.length > 0)) return false;
        const record = cursor.read();
        records.push(record);
        slice.bytes = bytes;
        this.position = record.offset + 1;
      }
      return true;
    } catch (error) {
      throw this.unreadable(batch, error);
    }
  }

  private open(chunk: Chunk, batch: Batch): RecordCursor | undefined {
    const compression = compressionOf(batch);
    if (compression === undefined) throw new Error("Unknown compression");
    const body =
      compression === "zstd"
        ? this.inflated.get(batch)
        : inflate(compression, bodyOf(chunk, batch));
    if (!body) return undefined;
    if (compression !== "none") this.keepInflated(batch, body);
    return new RecordCursor(chunk.data, batch, body);
  }

  private *zstdBatchesToInflate(): Generator<{ batch: Batch; body: Buffer }> {
    for (const chunk of [...this.chunks]) {
      for (let index = chunk.next; index < chunk.batches.length; index++) {
        const batch = chunk.batches[index] as Batch;
        if (!batch.hasRecords || this.inflated.has(batch)) continue;
        if (compressionOf(batch) !== "zstd") return;
        yield { batch, body: bodyOf(chunk, batch) };
      }
    }
  }

  private keepInflated(batch: Batch, body: Buffer): void {
    if (this.inflated.has(batch)) return;
    this.inflated.set(batch, body);
    this.inflatedBytes += body.length;
  }

  private drop(chunk: Chunk, batch: Batch): void {
    this.cursor = undefined;
    this.inflatedBytes -= this.inflated.get(batch)?.length ?? 0;
    this.inflated.delete(batch);
    if (++chunk.next < chunk.batches.length) return;
    this.chunks.shift();
    this.fetchedBytes -= costOf(chunk);
  }

  private unreadable(batch: Batch, cause: unknown): WeirError {
    if (!(cause instanceof InflatesTooFar)) {
      return damagedBatch(this.source, batch.baseOffset, "its records are malformed", cause);
    }
    return new OversizedBatch(
      batch,
      Buffer.from(bodyOf(this.chunks[0] as Chunk, batch)),
      `The batch at offset ${batch.baseOffset} in ${thePartition(this.source)} decompresses to ` +
        `more than ${MAX_INFLATED_BYTES / 2 ** 20} MB, which is Weir's limit. ` +
        `Continue from offset ${batch.nextOffset}, and lower its producer's batch size.`,
    );
  }
}

/** A reader that can set the batch aside goes on with `Feed.skipTo`. */
export class OversizedBatch extends WeirError {
  constructor(
    readonly batch: Pick<Batch, "baseOffset" | "nextOffset">,
    readonly compressed: Buffer,
    message: string,
  ) {
    super("too-large", message);
  }
}

export function damagedBatch(at: TopicPartition, offset: number, why: string, cause?: unknown) {
  return new WeirError(
    "invalid",
    `The batch at offset ${offset} in ${thePartition(at)} cannot be read: ${why}. ` +
      "Check the broker's log, or continue from a later offset.",
    { cause },
  );
}

const costOf = (chunk: Chunk) => chunk.data.length + chunk.batches.length * BATCH_OVERHEAD_BYTES;
const compressionOf = (batch: Batch) => COMPRESSIONS[batch.attributes & ATTRIBUTE.compression];
const bodyOf = (chunk: Chunk, batch: Batch) =>
  chunk.data.subarray(batch.start + AT.records, batch.end);

function takeFrom<T>(source: Iterator<T>, count: number): T[] {
  const items: T[] = [];
  while (items.length < count) {
    const next = source.next();
    if (next.done) break;
    items.push(next.value);
  }
  return items;
}
