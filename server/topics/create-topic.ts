import type { NewTopic, TopicDetail } from "@/lib/schemas/topics";
import { createTopic } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { describeTopic } from "./describe-topic";

export async function addTopic(cluster: Cluster, topic: NewTopic): Promise<TopicDetail> {
  await createTopic(cluster, topic);
  return describeTopic(cluster, topic.name);
}
