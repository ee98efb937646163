import { Database, noDatabase } from "@/server/database/database";
import { openIngest } from "@/server/ingest/ingest-program";
import type { Cluster } from "@/server/kafka/cluster";
import type { WorkerOptions } from "@/server/runtime/worker";

/** How a worker, local or not, turns an order into a program. */
export function programOpener(
  cluster: Cluster,
  databaseUrl: string | undefined,
): WorkerOptions["openProgram"] {
  return async ({ spec, missingFields }, meter) => {
    if (!databaseUrl) throw noDatabase();
    // Each job has its own connections, so a blocked table holds up no other.
    const database = new Database(databaseUrl);
    return openIngest(spec, {
      cluster,
      database,
      missingFields,
      note: (event) => meter.note(event),
    });
  };
}
