import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Database } from "@/server/database/database";
import type { Row, Table } from "@/server/database/table";
import type { Cluster } from "@/server/kafka/cluster";
import type { KafkaRecord } from "@/server/kafka/types";
import type { Outcome } from "@/server/runtime/program";
import type { Source } from "./batch-mapper";

export interface Pipeline {
  /** The table that holds the rows, behind the view if there is one, and the upsert's key. */
  target(): Promise<{ table: Table; key: string[] }>;
  /** The topics that the job reads now, its pattern resolved. */
  topics(): Promise<string[]>;
  generationOf(topic: string): Promise<number>;
  /** What one partition's records would become. Changes nothing; new columns are only imagined. */
  map(records: KafkaRecord[], source: Source): Promise<{
    table: Table;
    key: string[];
    /** In the order of `table.columns`, as cast values. */
    rows: Row[];
    sources: KafkaRecord[];
    bad: { record: KafkaRecord; reason: string; field: string | null }[];
    skipped: number;
  }>;
  /** Adds columns and upserts, as the job does. Dead letters are returned, not kept. */
  write(records: KafkaRecord[], source: Source): Promise<Outcome>;
}

export declare function openPipeline(spec: JobSpec, environment: { cluster: Cluster; database: Database }): Promise<Pipeline>;
