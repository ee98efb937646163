import type { RedrivePreview, RedrivePreviewRequest } from "@/lib/schemas/repair";
import { abbreviate } from "@/lib/values/misfit";
import { showValue } from "@/lib/values/show";
import { isOriginColumn } from "@/server/ingest/origin";
import { openPipeline } from "@/server/ingest/pipeline";
import { refuseNewIdentity } from "@/server/jobs/change-job";
import type { JobContext } from "@/server/jobs/job-context";
import { bySource, fetchLetters, pageOf } from "./fetch-letters";
import { indexDeadLetters } from "./index-dead-letters";
import { protectionOf, STORED_ROWS_STAY } from "./table-protection";

const TRIED = 200;
const SHOWN = { rows: 100, cellCharacters: 2000 };

/** Maps the newest of the selected dead letters as a redrive would, and writes nothing. */
export async function previewRedrive(
  context: JobContext,
  name: string,
  request: RedrivePreviewRequest,
): Promise<RedrivePreview> {
  const { cluster, store } = context;
  const saved = store.get(name).spec;
  const { selection, spec = saved } = request;
  await refuseNewIdentity(context, saved, spec);
  const pipeline = await openPipeline(spec, { cluster, database: context.database() });
  const index = await indexDeadLetters(context, name);
  const letters = await fetchLetters(cluster, name, index, pageOf(index, selection, TRIED));

  // By name, since each partition's records may ask for new columns of their own.
  const types = new Map<string, string>();
  const rows: Map<string, string | null>[] = [];
  const failures: RedrivePreview["failures"] = [];
  let skipped = 0;
  for (const { source, records } of bySource(letters)) {
    const mapped = await pipeline.map(records, source);
    const { columns } = mapped.table;
    // Only the database knows a generated column's value.
    for (const column of columns) if (!column.generatedFrom) types.set(column.name, column.sqlType);
    for (const row of mapped.rows.slice(0, SHOWN.rows - rows.length)) {
      rows.push(new Map(columns.map((it, at) => [it.name, showValue(row[at] ?? null, it.type)])));
    }
    for (const { record, reason } of mapped.bad) {
      const { topic, partition } = source;
      failures.push({ topic, partition, offset: String(record.offset), reason });
    }
    skipped += mapped.skipped;
  }

  const columns = [...types]
    .map(([column, type]) => ({ name: column, type }))
    .sort((a, b) => Number(isOriginColumn(a.name)) - Number(isOriginColumn(b.name)));
  const cell = (text: string | null = null) => text && abbreviate(text, SHOWN.cellCharacters);
  return {
    selected: index.count(selection),
    tried: letters.length,
    skipped,
    columns,
    rows: rows.map((row) => columns.map((column) => cell(row.get(column.name)))),
    failures,
    caveat: rows.length > 0 && (await protectionOf(pipeline)) === "key" ? STORED_ROWS_STAY : null,
  };
}
