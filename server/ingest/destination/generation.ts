import type { Database } from "@/server/database/database";
import { refreshTable } from "@/server/database/ddl";
import { quoteTable } from "@/server/database/identifiers";
import type { Table } from "@/server/database/table";
import { hasOrigin, ORIGIN } from "@/server/ingest/origin";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { readRanges } from "@/server/kafka/read-range";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";

interface StoredOrigin {
  generation: number;
  partition: number;
  offset: string | number;
  timestamp: Date;
}

/**
 * A topic that was deleted and created again repeats its offsets, and its rows must not overwrite
 * the old ones. So a task with no history checks the table's newest row against its record.
 */
export async function findGeneration(
  cluster: Cluster,
  database: Database,
  table: Table,
  topic: string,
): Promise<{ generation: number; isNew: boolean }> {
  const first = { generation: 0, isNew: false };
  if (!hasOrigin(table)) return first;
  await refreshTable(database, table);
  const [newest] = await database.rows<StoredOrigin>(
    `SELECT ${ORIGIN.generation} AS "generation", ${ORIGIN.partition} AS "partition",
            ${ORIGIN.offset} AS "offset", ${ORIGIN.timestamp}::timestamptz AS "timestamp"
     FROM ${quoteTable(table)}
     WHERE ${ORIGIN.topic} = $1 AND ${ORIGIN.generation} >= 0 AND ${ORIGIN.timestamp} IS NOT NULL
     ORDER BY ${ORIGIN.generation} DESC, ${ORIGIN.timestamp} DESC LIMIT 1`,
    [topic],
  );
  if (!newest) return first;
  const isNew = !(await couldComeFrom(cluster, topic, newest));
  return { generation: Number(newest.generation) + Number(isNew), isNew };
}

async function couldComeFrom(cluster: Cluster, topic: string, row: StoredOrigin): Promise<boolean> {
  const offset = Number(row.offset);
  const places = partitionsOf(await describeTopics(cluster, [topic])).filter(
    ({ partition }) => partition === Number(row.partition),
  );
  const [start] = await requireOffsets(cluster, places, "earliest");
  const [end] = await requireOffsets(cluster, places, "end");
  if (!start || !end || offset >= end.offset) return false;
  if (offset < start.offset) return true;

  for await (const read of readRanges(cluster, [{ ...start, from: offset, to: offset + 1 }])) {
    if ("error" in read) throw read.error;
    if (read.records[0]) return read.records[0].timestamp === row.timestamp.getTime();
  }
  return true; // Compaction removed it.
}
