/** Where each field of a record batch starts, in message format 2. */
export const AT = {
  baseOffset: 0,
  /** Counts the bytes after it. */
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  /** CRC32C of everything after it. */
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  producerEpoch: 51,
  baseSequence: 53,
  recordCount: 57,
  records: 61,
} as const;

export const MAGIC = 2;

export const ATTRIBUTE = {
  compression: 0x07,
  /** The broker stamped the batch, and its time replaces the records' own. */
  appendTime: 0x08,
  transactional: 0x10,
  /** A transaction's commit or abort marker. */
  control: 0x20,
} as const;
