import { crc32c } from "@node-rs/crc32";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ByteReader,
  ByteWriter,
  readInt64,
  varintSize,
  writeInt64,
} from "@/server/kafka/protocol/bytes";
import { PartitionFeed } from "@/server/kafka/reading/partition-feed";
import { AT } from "./batch-layout";
import { MAX_INFLATED_BYTES } from "./compression";
import { encodeBatch } from "./encode-batch";

// A broker refuses to store damaged batches, so these are handed straight to a feed.

const EVERYTHING = { maxRecords: Infinity, maxBytes: Infinity };

async function batchAt(offset, value, compression = "none") {
  const batch = await encodeBatch([{ topic: "t", key: null, value: Buffer.from(value) }], {
    producerId: 1,
    epoch: 0,
    sequence: 0,
    transactional: false,
    compression,
    now: 0,
  });
  writeInt64(batch, offset, AT.baseOffset);
  return batch;
}

function feedOf(...batches) {
  const owner = { portionBytes: () => 1_000_000, reschedule() {}, remove() {} };
  const feed = new PartitionFeed({ topic: "t", topicId: "", partition: 0, offset: 0 }, owner);
  feed.receive({ batches: Buffer.concat(batches), aborted: [], stableEnd: 100 });
  return feed;
}

async function readUntilFailure(feed) {
  const values = [];
  try {
    for (;;) {
      await feed.ready(AbortSignal.timeout(20_000));
      values.push(...feed.take(EVERYTHING).records.map(({ value }) => value.toString()));
    }
  } catch (error) {
    return { values, position: feed.position, kind: error.kind, message: error.message };
  }
}

test("integers of every size survive both encodings", () => {
  fc.assert(
    fc.property(fc.oneof(fc.integer(), fc.integer({ min: -(2 ** 51), max: 2 ** 51 })), (value) => {
      const to = new ByteWriter(1);
      to.varint(value);
      expect(to.length).toBe(varintSize(value));
      expect(new ByteReader(to.finish()).varint()).toBe(value);
      const fixed = Buffer.alloc(8);
      writeInt64(fixed, value, 0);
      expect(fixed.readBigInt64BE()).toBe(BigInt(value));
      expect(readInt64(fixed, 0)).toBe(value);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("a batch that the fetch cut short is left for the next fetch", async () => {
  const [first, second] = [await batchAt(0, "a"), await batchAt(1, "b")];
  for (let length = 0; length < second.length; length++) {
    const feed = feedOf(first, second.subarray(0, length));
    expect(feed.take(EVERYTHING)).toMatchObject({ records: [{ offset: 0 }], nextOffset: 1 });
  }
});

test("the position stops at stopAt inside a gap that compaction left", async () => {
  const feed = feedOf(await batchAt(0, "a"), await batchAt(2 ** 40, "b"));
  expect(feed.take({ ...EVERYTHING, stopAt: 5 })).toMatchObject({ records: [{}], nextOffset: 5 });
  expect(feed.take(EVERYTHING).records).toMatchObject([{ offset: 2 ** 40 }]);
});

test("a flipped bit fails the checksum, after the records before it", async () => {
  const damaged = await batchAt(1, "value");
  damaged[damaged.length - 2] ^= 1;
  expect(await readUntilFailure(feedOf(await batchAt(0, "a"), damaged))).toMatchObject({
    values: ["a"],
    position: 1,
    kind: "invalid",
    message: expect.stringMatching(/offset 1 .* checksum/),
  });
});

test.each(["none", "gzip", "snappy", "lz4", "zstd"])(
  "a truncated body with a right checksum is reported (%s)",
  async (compression) => {
    const cut = (await batchAt(1, "some value", compression)).subarray(0, -6);
    cut.writeInt32BE(cut.length - AT.leaderEpoch, AT.length);
    cut.writeUInt32BE(crc32c(cut.subarray(AT.attributes)), AT.checksum);
    const result = await readUntilFailure(feedOf(await batchAt(0, "a", compression), cut));
    expect(result).toMatchObject({ values: ["a"], position: 1, kind: "invalid" });
  },
);

test.each(["gzip", "snappy", "lz4", "zstd"])(
  "a batch that inflates past the limit is refused (%s)",
  async (compression) => {
    const huge = await batchAt(1, Buffer.alloc(MAX_INFLATED_BYTES), compression);
    const result = await readUntilFailure(feedOf(await batchAt(0, "a", compression), huge));
    expect(result).toMatchObject({ values: ["a"], position: 1, kind: "too-large" });
  },
);
