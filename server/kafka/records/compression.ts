import { createRequire } from "node:module";
import { gunzipSync, gzipSync } from "node:zlib";
import { lz4SizeAtMost, snappySize, zstdSizeAtMost } from "./inflated-size";

/** In the order of their numbers in a batch's attributes. */
export const COMPRESSIONS = ["none", "gzip", "snappy", "lz4", "zstd"] as const;
export type Compression = (typeof COMPRESSIONS)[number];

/** No batch is inflated beyond this: a few kilobytes on the wire can hold gigabytes. */
export const MAX_INFLATED_BYTES = 64 * 1024 * 1024;

export class InflatesTooFar extends Error {}

/** Native libraries load on first use: most processes never meet most codecs. */
function lazily<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => {
    library ??= createRequire(import.meta.url)(name) as Library;
    return library;
  };
}

const snappy = lazily<typeof import("snappy")>("snappy");
const lz4 = lazily<typeof import("lz4-napi")>("lz4-napi");
const zstd = lazily<typeof import("@mongodb-js/zstd")>("@mongodb-js/zstd");

export async function compress(compression: Compression, data: Buffer): Promise<Buffer> {
  switch (compression) {
    case "none":
      return data;
    case "gzip":
      return gzipSync(data);
    case "snappy":
      return snappy().compressSync(data);
    case "lz4":
      return lz4().compressFrameSync(data);
    case "zstd":
      return zstd().compress(data);
  }
}

export function inflate(compression: Exclude<Compression, "zstd">, data: Buffer): Buffer {
  switch (compression) {
    case "none":
      return data;
    case "gzip":
      return inflateGzip(data);
    case "snappy":
      return inflateSnappy(data);
    case "lz4":
      limitEstimate(lz4SizeAtMost(data));
      return limited(lz4().decompressFrameSync(data));
  }
}

/** Apart from the rest because its library has no synchronous call. */
export async function inflateZstd(data: Buffer): Promise<Buffer> {
  limitEstimate(zstdSizeAtMost(data));
  return limited(await zstd().decompress(data));
}

function inflateGzip(data: Buffer): Buffer {
  try {
    return gunzipSync(data, { maxOutputLength: MAX_INFLATED_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? new InflatesTooFar() : error;
  }
}

const JAVA_SNAPPY_MAGIC = Buffer.from("82534e4150505900", "hex");
const JAVA_SNAPPY_HEADER_BYTES = 16;

/** Java frames its blocks, each with a length; other clients write one bare block. */
function inflateSnappy(data: Buffer): Buffer {
  const blocks: Buffer[] = [];
  if (data.subarray(0, JAVA_SNAPPY_MAGIC.length).equals(JAVA_SNAPPY_MAGIC)) {
    for (let at = JAVA_SNAPPY_HEADER_BYTES; at < data.length; ) {
      const end = at + 4 + data.readUInt32BE(at);
      blocks.push(data.subarray(at + 4, end));
      at = end;
    }
  } else {
    blocks.push(data);
  }
  const size = blocks.reduce((sum, block) => sum + snappySize(block), 0);
  if (size > MAX_INFLATED_BYTES) throw new InflatesTooFar();
  return Buffer.concat(blocks.map((block) => snappy().uncompressSync(block) as Buffer));
}

/** An estimate counts every block as full, so it gets slack; `limited` has the last word. */
function limitEstimate(bytesAtMost: number): void {
  if (bytesAtMost > 2 * MAX_INFLATED_BYTES) throw new InflatesTooFar();
}

function limited(inflated: Buffer): Buffer {
  if (inflated.length > MAX_INFLATED_BYTES) throw new InflatesTooFar();
  return inflated;
}
