import { ByteReader } from "@/server/kafka/protocol/bytes";

// The native libraries take no size limit, so the size is read from the framing beforehand.
// Java declares no total for lz4 or zstd, which leaves adding up what each block could hold.

export function snappySize(block: Buffer): number {
  return new ByteReader(block).unsignedVarint();
}

const LZ4_MAGIC = 0x184d2204;
const LZ4_FLAGS = { blockChecksums: 0x10, contentSize: 0x08, contentChecksum: 0x04 };
const LZ4_BEST_RATIO = 255;

export function lz4SizeAtMost(data: Buffer): number {
  const from = new ByteReader(data);
  let total = 0;
  while (from.at < data.length) {
    if (readLittleEndian(from, 4) !== LZ4_MAGIC) throw new RangeError("Not an lz4 frame");
    const flags = readLittleEndian(from, 1);
    const fullBlockBytes = 1 << (8 + 2 * ((readLittleEndian(from, 1) >> 4) & 7));
    from.skip(flags & LZ4_FLAGS.contentSize ? 9 : 1);
    for (let header = readLittleEndian(from, 4); header !== 0; header = readLittleEndian(from, 4)) {
      const storedBytes = header & 0x7fffffff;
      total += Math.min(fullBlockBytes, storedBytes * LZ4_BEST_RATIO);
      from.skip(storedBytes + (flags & LZ4_FLAGS.blockChecksums ? 4 : 0));
    }
    if (flags & LZ4_FLAGS.contentChecksum) from.skip(4);
  }
  return total;
}

const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_FLAGS = { singleSegment: 0x20, checksum: 0x04 };
const ZSTD_BLOCK = { repeatedByte: 1, compressed: 2, fullBytes: 128 * 1024 };

export function zstdSizeAtMost(data: Buffer): number {
  const from = new ByteReader(data);
  let total = 0;
  while (from.at < data.length) {
    if (readLittleEndian(from, 4) !== ZSTD_MAGIC) throw new RangeError("Not a zstd frame");
    const flags = readLittleEndian(from, 1);
    from.skip(zstdHeaderBytes(flags));
    for (let isLast = false; !isLast; ) {
      const header = readLittleEndian(from, 3);
      const type = (header >> 1) & 3;
      const size = header >> 3;
      isLast = (header & 1) === 1;
      total += type === ZSTD_BLOCK.compressed ? ZSTD_BLOCK.fullBytes : size;
      from.skip(type === ZSTD_BLOCK.repeatedByte ? 1 : size);
    }
    if (flags & ZSTD_FLAGS.checksum) from.skip(4);
  }
  return total;
}

function zstdHeaderBytes(flags: number): number {
  const windowBytes = flags & ZSTD_FLAGS.singleSegment ? 0 : 1;
  const dictionaryBytes = (1 << (flags & 3)) >> 1;
  const contentSizeBytes = flags >> 6 === 0 ? 1 - windowBytes : 1 << (flags >> 6);
  return windowBytes + dictionaryBytes + contentSizeBytes;
}

function readLittleEndian(from: ByteReader, size: number): number {
  return from.data.readUIntLE(from.skip(size), size);
}
