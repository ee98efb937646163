import { kindOf } from "@/lib/errors";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { readRange } from "@/server/kafka/read-range";
import { Reader } from "@/server/kafka/reader";
import type { KafkaRecord, TopicPartition } from "@/server/kafka/types";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";

const SAMPLE_RECORDS = 1000;
const LEAST_PER_END = 5;
const MAX_SAMPLE_BYTES = 16 * 2 ** 20;

export interface PartitionSample extends TopicPartition {
  records: KafkaRecord[];
}

/** Records from both ends of every partition, since producers change over a topic's life. */
export async function sampleTopics(cluster: Cluster, topics: string[]): Promise<PartitionSample[]> {
  const partitions = partitionsOf(await describeTopics(cluster, topics));
  const [starts, ends] = await Promise.all([
    requireOffsets(cluster, partitions, "earliest"),
    requireOffsets(cluster, partitions, "stable"),
  ]);
  const perEnd = Math.max(LEAST_PER_END, Math.ceil(SAMPLE_RECORDS / 2 / partitions.length));
  const spans = starts.map((start, index) => ({
    ...start,
    end: ends[index]?.offset ?? start.offset,
  }));

  const heads = spans.map((span) => ({
    ...span,
    from: span.offset,
    to: Math.min(span.offset + perEnd, span.end),
  }));
  const tails = heads.map((head) => ({
    ...head,
    from: Math.max(head.to, head.end - perEnd),
    to: head.end,
  }));
  const samples = new Map(
    partitions.map(({ topic, partition }) => [
      partitionKey({ topic, partition }),
      { topic, partition, records: [] as KafkaRecord[] },
    ]),
  );
  const bytesPerEnd = MAX_SAMPLE_BYTES / 2 / partitions.length;
  for (const ranges of [heads, tails]) {
    for (const { place, records } of await readShares(cluster, ranges, bytesPerEnd))
      samples.get(place)?.records.push(...records);
  }
  return [...samples.values()];
}

/** The start of each range: up to `share` bytes of it, and at least one record. */
async function readShares(
  cluster: Cluster,
  ranges: Parameters<typeof readRange>[1][],
  share: number,
) {
  const reader = new Reader(cluster);
  const readShare = async (range: (typeof ranges)[number]) => {
    const records: KafkaRecord[] = [];
    let bytes = 0;
    try {
      for await (const part of readRange(reader, range)) {
        for (const record of part) {
          if (bytes >= share) return records;
          bytes += record.value?.length ?? 0;
          records.push(record);
        }
      }
    } catch (error) {
      if (kindOf(error) !== "too-large") throw error;
    }
    return records;
  };
  try {
    return await Promise.all(
      ranges
        .filter(({ from, to }) => from < to)
        .map(async (range) => ({ place: partitionKey(range), records: await readShare(range) })),
    );
  } finally {
    reader.close();
  }
}
