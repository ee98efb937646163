import type { AuditRange, ReloadPreview } from "@/lib/schemas/audit";
import { ALREADY_RELOADING, ReloadStore } from "@/server/store/reload-store";
import type { Audit } from "./audit";
import { lengthOf, notesOn, type Span, spansOf } from "./spans";

export interface ReloadPlan {
  preview: ReloadPreview;
  spans: Span[];
}

export async function planReload(audit: Audit, range: AuditRange): Promise<ReloadPlan> {
  const { table, job } = audit;
  const all = await spansOf(audit, range);
  const spans = all.filter(({ from, to }) => from < to);
  await table.refresh();
  const refusal = tableRefusalOf(audit) ?? (await rangeRefusalOf(audit, range, all));

  const partitions: ReloadPreview["partitions"] = [];
  for (const span of refusal ? [] : spans) {
    partitions.push({
      topic: span.topic,
      partition: span.partition,
      firstOffset: String(span.from),
      lastOffset: String(span.to - 1),
      rows: await table.countFrom(span),
    });
  }
  const notes = notesOn(audit, range, all);
  if (hasBusinessKey(audit)) {
    notes.push(
      "Where a row is removed, an older record of its key takes its place. To find those, the reload reads the job's topics once more; a key that Kafka has no other record of stays removed.",
    );
  }
  const rows = refusal ? null : partitions.reduce((sum, one) => sum + one.rows, 0);
  const recordsAtMost = lengthOf(spans);
  return {
    spans,
    preview: { refusal, revision: job.revision, recordsAtMost, rows, partitions, notes },
  };
}

export const hasBusinessKey = ({ table }: Audit) =>
  table.keyColumns.length > 0 && !table.isOriginKeyed;

export function tableRefusalOf({ table, deletesOutright }: Audit): string | null {
  if (!table.hasOrigin)
    return `${table.name} has no origin columns, so nothing says which rows came from the range. Rewind the job to write the records again.`;
  if (deletesOutright)
    return `Tombstones delete rows of ${table.name} without a trace, so reading old records again would bring deleted rows back. Rewind the job instead.`;
  return null;
}

async function rangeRefusalOf(audit: Audit, range: AuditRange, spans: Span[]) {
  if (new ReloadStore(audit.context.sqliteStore).isReloading(audit.job.spec.name))
    return ALREADY_RELOADING;
  for (const span of spans) {
    const { topic, partition, earliest } = span;
    if (span.isRecreated || (await hasRowsOfEarlierGeneration(audit, range, span))) {
      return `The topic \`${topic}\` was deleted and created again, so Kafka no longer holds the records that these rows came from. Choose offsets or times within the new topic, once the job has read it.`;
    }
    if (await reachesExpiredRecords(audit, range, span)) {
      return `Kafka no longer holds the whole range: partition ${partition} of \`${topic}\` starts at offset ${earliest}. Start the range there or later.`;
    }
  }
  return lengthOf(spans) === 0 ? "The job has read no record in this range. Choose another." : null;
}

/** Offsets always mean the topic as it is now, but a time can fall in an earlier one. */
async function hasRowsOfEarlierGeneration({ table }: Audit, range: AuditRange, span: Span) {
  if (span.generation === 0 || range.firstOffset || range.lastOffset) return false;
  return (
    (await table.countFrom(
      { ...span, generation: span.generation - 1, from: 0, to: Number.MAX_SAFE_INTEGER },
      range,
    )) > 0
  );
}

/** Kafka finds a time only among the records that it holds, so the rows have to tell. */
async function reachesExpiredRecords({ table }: Audit, range: AuditRange, span: Span) {
  if (span.earliest === 0) return false;
  if (range.firstOffset) return Number(range.firstOffset) < span.earliest;
  return (await table.countFrom({ ...span, from: 0, to: span.earliest }, range)) > 0;
}
