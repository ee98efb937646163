import type { Database } from "@/server/database/database";
import type { Cluster } from "@/server/kafka/cluster";
import type { Logger } from "@/server/logger";
import type { JobStore } from "@/server/store/job-store";
import type { Store } from "@/server/store/store";
import type { TimelineStore } from "@/server/store/timeline-store";
import type { WorkerBoard } from "./worker-board";

/** What the operations on jobs work with. */
export interface JobContext {
  store: JobStore;
  /** For stores of their own, such as the redrives'. */
  sqliteStore: Store;
  timeline: TimelineStore;
  board: WorkerBoard;
  cluster: Cluster;
  /** Throws when none is configured. */
  database(): Database;
  log: Logger;
}
