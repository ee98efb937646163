const TWO_TO_32 = 2 ** 32;

/** Exact within ±2^53, which covers offsets, times and producer ids. */
export function readInt64(data: Buffer, at: number): number {
  return data.readInt32BE(at) * TWO_TO_32 + data.readUInt32BE(at + 4);
}

export function writeInt64(data: Buffer, value: number, at: number): void {
  const high = Math.floor(value / TWO_TO_32);
  data.writeInt32BE(high, at);
  data.writeUInt32BE(value - high * TWO_TO_32, at + 4);
}

/** A position in a buffer. Reading past the end throws a RangeError. */
export class ByteReader {
  constructor(
    readonly data: Buffer,
    public at = 0,
  ) {}

  /** Steps over `length` bytes and returns where they start. */
  skip(length: number): number {
    const start = this.at;
    if (length < 0 || start + length > this.data.length) throw new RangeError("Bytes are missing");
    this.at = start + length;
    return start;
  }

  /** A view, not a copy. */
  bytes(length: number): Buffer {
    return this.data.subarray(this.skip(length), this.at);
  }

  unsignedVarint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.data[this.at++];
      if (byte === undefined) throw new RangeError("Bytes are missing");
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** Zigzag-encoded, of 32 or 64 bits. */
  varint(): number {
    const zigzag = this.unsignedVarint();
    if (zigzag <= 0x7fffffff) return (zigzag >>> 1) ^ -(zigzag & 1);
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }
}

/** A buffer that grows as it is written. */
export class ByteWriter {
  data: Buffer;
  length = 0;

  constructor(capacity = 256) {
    this.data = Buffer.allocUnsafe(capacity);
  }

  /** Makes room for `length` bytes and returns where they start. It may replace `data`. */
  reserve(length: number): number {
    const start = this.length;
    this.length += length;
    if (this.length > this.data.length) {
      const larger = Buffer.allocUnsafe(Math.max(this.length + 256, this.data.length * 2));
      this.data.copy(larger, 0, 0, start);
      this.data = larger;
    }
    return start;
  }

  byte(value: number): void {
    const at = this.reserve(1);
    this.data[at] = value;
  }

  bytes(value: Uint8Array): void {
    const at = this.reserve(value.length);
    this.data.set(value, at);
  }

  unsignedVarint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 128)) this.byte((rest & 0x7f) | 0x80);
    this.byte(rest);
  }

  varint(value: number): void {
    this.unsignedVarint(toZigzag(value));
  }

  finish(): Buffer {
    return this.data.subarray(0, this.length);
  }
}

export function varintSize(value: number): number {
  let size = 1;
  for (let rest = toZigzag(value); rest >= 0x80; rest /= 128) size++;
  return size;
}

function toZigzag(value: number): number {
  return value >= 0 ? value * 2 : -value * 2 - 1;
}
