import { ByteReader, readInt64 } from "@/server/kafka/protocol/bytes";
import type { KafkaRecord, RecordHeader } from "@/server/kafka/types";
import { AT, ATTRIBUTE } from "./batch-layout";
import type { Batch } from "./split-batches";

/** Only positions are kept, so a record costs one small object until its bytes are asked for. */
class FetchedRecord implements KafkaRecord {
  constructor(
    readonly offset: number,
    readonly timestamp: number,
    private readonly data: Buffer,
    private readonly keyLengthAt: number,
    private readonly valueAt: number,
    private readonly valueLength: number,
  ) {}

  get key(): Buffer | null {
    return readNullable(new ByteReader(this.data, this.keyLengthAt));
  }

  get value(): Buffer | null {
    if (this.valueLength < 0) return null;
    return this.data.subarray(this.valueAt, this.valueAt + this.valueLength);
  }

  get headers(): RecordHeader[] {
    const from = new ByteReader(this.data, this.valueAt + Math.max(this.valueLength, 0));
    const headers: RecordHeader[] = [];
    for (let left = from.varint(); left > 0; left--) {
      headers.push({ name: readNullable(from)?.toString() ?? "", value: readNullable(from) });
    }
    return headers;
  }
}

function readNullable(from: ByteReader): Buffer | null {
  const length = from.varint();
  return length < 0 ? null : from.bytes(length);
}

/** Steps through one batch's records. Malformed bytes throw a RangeError. */
export class RecordCursor {
  /** The offset of the record under the cursor; infinite after the last. */
  offset = 0;
  /** The uncompressed size of the record under the cursor. */
  size = 0;
  private timestampDelta = 0;
  private recordEnd = 0;
  private left: number;
  private readonly from: ByteReader;
  private readonly baseOffset: number;
  private readonly baseTimestamp: number;
  private readonly hasOwnTimes: boolean;

  /** `fetched` holds the batch's header; `records` is its body, already inflated. */
  constructor(fetched: Buffer, batch: Batch, records: Buffer) {
    this.from = new ByteReader(records);
    this.left = fetched.readInt32BE(batch.start + AT.recordCount);
    this.baseOffset = batch.baseOffset;
    this.hasOwnTimes = (batch.attributes & ATTRIBUTE.appendTime) === 0;
    const timestampAt = this.hasOwnTimes ? AT.firstTimestamp : AT.maxTimestamp;
    this.baseTimestamp = readInt64(fetched, batch.start + timestampAt);
    this.advance();
  }

  /** Returns the record under the cursor, and moves on. */
  read(): KafkaRecord {
    const { from } = this;
    const keyLengthAt = from.at;
    from.skip(Math.max(from.varint(), 0));
    const valueLength = from.varint();
    if (from.at + Math.max(valueLength, 0) >= this.recordEnd) {
      throw new RangeError("A value overruns its record");
    }
    const timestamp = this.baseTimestamp + (this.hasOwnTimes ? this.timestampDelta : 0);
    const { offset } = this;
    const record = new FetchedRecord(
      offset,
      timestamp,
      from.data,
      keyLengthAt,
      from.at,
      valueLength,
    );
    this.advance();
    return record;
  }

  advance(): void {
    if (this.left-- <= 0) {
      this.offset = Number.POSITIVE_INFINITY;
      return;
    }
    const { from } = this;
    from.at = this.recordEnd;
    this.size = from.varint();
    this.recordEnd = from.at + this.size;
    if (this.size <= 0 || this.recordEnd > from.data.length) {
      throw new RangeError("A record overruns its batch");
    }
    from.at++; // attributes, unused
    this.timestampDelta = from.varint();
    this.offset = this.baseOffset + from.varint();
  }
}
