import { crc32c } from "@node-rs/crc32";
import { ByteWriter, varintSize, writeInt64 } from "@/server/kafka/protocol/bytes";
import type { NewRecord } from "@/server/kafka/types";
import { AT, ATTRIBUTE, MAGIC } from "./batch-layout";
import { COMPRESSIONS, type Compression, compress } from "./compression";

export interface BatchOptions {
  producerId: number;
  epoch: number;
  sequence: number;
  transactional: boolean;
  compression: Compression;
  /** For records that have no timestamp of their own. */
  now: number;
}

/** The most that a record's length, attributes, time and offset take. */
const RECORD_PREFIX_BYTES = 5 + 1 + 10 + 5;

export function recordSizeAtMost(record: NewRecord): number {
  return RECORD_PREFIX_BYTES + contentSize(record);
}

export async function encodeBatch(records: NewRecord[], options: BatchOptions): Promise<Buffer> {
  const firstTimestamp = records[0]?.timestamp ?? options.now;
  let maxTimestamp = firstTimestamp;
  const to = new ByteWriter(records.reduce<number>((sum, one) => sum + recordSizeAtMost(one), 0));
  records.forEach((record, index) => {
    const timestamp = record.timestamp ?? options.now;
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    writeRecord(to, record, timestamp - firstTimestamp, index);
  });

  const body = await compress(options.compression, to.finish());
  const batch = Buffer.concat([Buffer.alloc(AT.records), body]);
  const attributes =
    COMPRESSIONS.indexOf(options.compression) |
    (options.transactional ? ATTRIBUTE.transactional : 0);
  batch.writeInt32BE(batch.length - AT.leaderEpoch, AT.length);
  batch.writeInt32BE(-1, AT.leaderEpoch);
  batch.writeInt8(MAGIC, AT.magic);
  batch.writeInt16BE(attributes, AT.attributes);
  batch.writeInt32BE(records.length - 1, AT.lastOffsetDelta);
  writeInt64(batch, firstTimestamp, AT.firstTimestamp);
  writeInt64(batch, maxTimestamp, AT.maxTimestamp);
  writeInt64(batch, options.producerId, AT.producerId);
  batch.writeInt16BE(options.epoch, AT.producerEpoch);
  batch.writeInt32BE(options.sequence, AT.baseSequence);
  batch.writeInt32BE(records.length, AT.recordCount);
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.checksum);
  return batch;
}

function writeRecord(to: ByteWriter, record: NewRecord, timeDelta: number, index: number): void {
  to.varint(1 + varintSize(timeDelta) + varintSize(index) + contentSize(record));
  to.byte(0); // attributes, unused
  to.varint(timeDelta);
  to.varint(index);
  writeNullable(to, record.key);
  writeNullable(to, record.value);
  to.varint(record.headers?.length ?? 0);
  for (const { name, value } of record.headers ?? []) {
    writeNullable(to, Buffer.from(name));
    writeNullable(to, value);
  }
}

function writeNullable(to: ByteWriter, bytes: Buffer | null): void {
  to.varint(bytes?.length ?? -1);
  if (bytes) to.bytes(bytes);
}

function contentSize({ key, value, headers }: NewRecord): number {
  let size = prefixed(key?.length) + prefixed(value?.length) + varintSize(headers?.length ?? 0);
  for (const header of headers ?? []) {
    size += prefixed(Buffer.byteLength(header.name)) + prefixed(header.value?.length);
  }
  return size;
}

/** Null takes one byte, as does empty. */
function prefixed(length = 0): number {
  return varintSize(length) + length;
}
