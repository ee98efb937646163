import { messageOf } from "@/lib/errors";
import type { Status } from "@/lib/schemas/status";
import type { JobContext } from "@/server/jobs/job-context";
import { testConnection } from "@/server/kafka/admin";
import { VERSION } from "@/server/package-info";

export interface StatusContext extends Pick<JobContext, "cluster" | "database" | "board"> {
  brokers: string[];
  notice: string | null;
}

export async function readStatus(context: StatusContext): Promise<Status> {
  const [kafka, database] = await Promise.all([kafkaStatus(context), databaseStatus(context)]);
  return {
    version: VERSION,
    kafka,
    database,
    workers: context.board.liveWorkers().length,
    notice: context.notice,
  };
}

async function kafkaStatus({ cluster, brokers }: StatusContext): Promise<Status["kafka"]> {
  const address = brokers.join(", ");
  try {
    return { address, problem: null, ...(await testConnection(cluster)) };
  } catch (error) {
    return { address, problem: messageOf(error), brokers: null };
  }
}

async function databaseStatus(context: StatusContext): Promise<Status["database"]> {
  let address: string | null = null;
  try {
    const database = context.database();
    address = database.login.address;
    const { dialect, version } = await database.identify();
    return { address, problem: null, product: dialect.product, version };
  } catch (error) {
    return { address, problem: messageOf(error), product: null, version: null };
  }
}
