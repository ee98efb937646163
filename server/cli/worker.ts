import { ApiClient } from "@/lib/api/client";
import { WeirError } from "@/lib/errors";
import { Database, noDatabase } from "@/server/database/database";
import { readSetup, refuseOtherSetup } from "@/server/jobs/setup";
import { Cluster } from "@/server/kafka/cluster";
import { createLogger } from "@/server/logger";
import { workerIdOf } from "@/server/runtime/local-members";
import { Worker } from "@/server/runtime/worker";
import { type Invocation, say } from "./command";
import { programOpener } from "./open-program";
import { askForSetup } from "./reach-console";
import { consoleUrlOf, kafkaSettingsOf } from "./settings";

export async function worker({ settings, signal }: Invocation): Promise<void> {
  const { workerToken, databaseUrl } = settings;
  if (!workerToken) {
    throw new WeirError(
      "invalid",
      "A worker needs the console's token. Set WEIR_WORKER_TOKEN to the console's own setting, or to the contents of worker-token in its data folder.",
    );
  }
  const id = workerIdOf(process.pid);
  const cluster = new Cluster(kafkaSettingsOf(settings), { clientId: id });
  if (!databaseUrl) throw noDatabase();
  const url = consoleUrlOf(settings);
  const api = new ApiClient(url, workerToken);

  // A wrong address or token fails here, at once. From then on, an outage is waited out.
  const consoleSetup = await askForSetup(url, api);
  const database = new Database(databaseUrl);
  const ownSetup = await readSetup(cluster, database).finally(() => database.close());
  refuseOtherSetup(ownSetup, consoleSetup);
  say(`Worker ${id} has joined the console at ${url}`);

  await new Worker({
    id,
    console: api,
    cluster,
    openProgram: programOpener(cluster, databaseUrl),
    checkConsole: async () => refuseOtherSetup(ownSetup, await askForSetup(url, api)),
    log: createLogger(settings.logLevel),
  }).run(signal);
}
