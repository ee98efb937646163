import { WeirError } from "@/lib/errors";
import type { Setup } from "@/lib/schemas/workers";
import type { Database } from "@/server/database/database";
import type { Cluster } from "@/server/kafka/cluster";
import { Metadata } from "@/server/kafka/protocol/cluster-requests";
import { VERSION } from "@/server/package-info";

const NO_TOPICS = {
  topics: [],
  createMissingTopics: false,
  includeClusterRights: false,
  includeTopicRights: false,
};

export async function readSetup(cluster: Cluster, database: Database): Promise<Setup> {
  const [{ clusterId }, { dialect, defaultSchema }] = await Promise.all([
    cluster.askAnyBroker(Metadata, NO_TOPICS),
    database.server(),
  ]);
  return {
    version: VERSION,
    kafkaClusterId: clusterId,
    database: { product: dialect.product, defaultSchema },
  };
}

/** Such a worker would read other records, or write them elsewhere, under the job's name. */
export function refuseOtherSetup(worker: Setup, console: Setup): void {
  const refuse = (message: string) => new WeirError("conflict", message);
  if (worker.version !== console.version) {
    throw refuse(
      `This worker is Weir ${worker.version}, but the console is ${console.version}. Install the same version on both.`,
    );
  }
  if (worker.kafkaClusterId !== console.kafkaClusterId) {
    throw refuse(
      `This worker's Kafka cluster (${worker.kafkaClusterId}) is not the console's (${console.kafkaClusterId}). Point WEIR_KAFKA_BROKERS at the console's cluster.`,
    );
  }
  const [own, wanted] = [worker, console].map(
    ({ database }) => `${database.product} with the default schema ${database.defaultSchema}`,
  );
  if (own !== wanted) {
    throw refuse(
      `This worker's database is ${own}, but the console's is ${wanted}. Point WEIR_DATABASE_URL at the console's database.`,
    );
  }
}
