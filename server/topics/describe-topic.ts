import type { TopicDetail } from "@/lib/schemas/topics";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { detailTopics } from "./topic-details";

export async function describeTopic(cluster: Cluster, name: string): Promise<TopicDetail> {
  const [detail] = await detailTopics(cluster, await describeTopics(cluster, [name]));
  return detail as TopicDetail;
}
