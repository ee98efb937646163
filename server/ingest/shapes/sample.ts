import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { readRanges } from "@/server/kafka/read-range";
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
  for (const ranges of [heads, tails]) {
    let bytes = 0;
    for await (const read of readRanges(
      cluster,
      ranges.filter(({ from, to }) => from < to),
    )) {
      if ("error" in read && read.error.kind !== "too-large") throw read.error;
      for (const record of "records" in read ? read.records : []) {
        samples.get(partitionKey(read))?.records.push(record);
        bytes += record.value?.length ?? 0;
      }
      if (bytes > MAX_SAMPLE_BYTES / 2) break;
    }
  }
  return [...samples.values()];
}
