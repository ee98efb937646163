import type { TopicSummary } from "@/lib/schemas/topics";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { detailTopics } from "./topic-details";

/** Every topic, by name. */
export async function listTopics(cluster: Cluster): Promise<TopicSummary[]> {
  const details = await detailTopics(cluster, await describeTopics(cluster));
  return details.map(({ partitionDetails: _, ...summary }) => summary);
}
