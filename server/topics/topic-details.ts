import type { TopicDetail } from "@/lib/schemas/topics";
import type { Cluster } from "@/server/kafka/cluster";
import { listOffsets } from "@/server/kafka/offsets";
import type { TopicInfo } from "@/server/kafka/types";

const WEIR_TOPIC_PREFIX = "weir.";

/** Adds offsets to the topics, in two requests per broker however many topics there are. */
export async function detailTopics(cluster: Cluster, topics: TopicInfo[]): Promise<TopicDetail[]> {
  const partitions = topics.flatMap(({ name, partitions }) =>
    partitions.map(({ partition }) => ({ topic: name, partition })),
  );
  // In this order, so that retention in between cannot make a span negative.
  const earliest = await listOffsets(cluster, partitions, "earliest");
  const ends = await listOffsets(cluster, partitions, "end");

  let next = 0;
  return topics.map((topic) => {
    const bounded = topic.partitions.map(({ partition, leader, replicas, inSync }) => {
      const index = next++;
      const bounds = { earliest: earliest[index] ?? null, end: ends[index] ?? null };
      return { partition, leader, replicas, inSync, ...bounds };
    });
    return {
      name: topic.name,
      internal: topic.internal || topic.name.startsWith(WEIR_TOPIC_PREFIX),
      partitions: bounded.length,
      replicas: bounded[0]?.replicas.length ?? 0,
      recordsAtMost: asText(spanOf(bounded)),
      partitionDetails: bounded.map((one) => ({
        ...one,
        earliest: asText(one.earliest),
        end: asText(one.end),
      })),
    };
  });
}

/** Unknown if any partition is: a partial sum would pass for the whole. */
function spanOf(partitions: { earliest: number | null; end: number | null }[]): number | null {
  let span = 0;
  for (const { earliest, end } of partitions) {
    if (earliest === null || end === null) return null;
    span += Math.max(end - earliest, 0);
  }
  return span;
}

function asText(offset: number | null): string | null {
  return offset === null ? null : String(offset);
}
