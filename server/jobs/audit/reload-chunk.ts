import type { ReloadCounts } from "@/lib/schemas/audit";
import type { KafkaRecord } from "@/server/kafka/types";
import type { ReloadSpan, ReloadStore } from "@/server/store/reload-store";
import { type Audit, type Expectation, expectationsOf } from "./audit";
import { MadeRows } from "./made-rows";
import { hasBusinessKey } from "./plan-reload";
import { updateDeadLetters } from "./reload-dead-letters";
import { offsetAfter } from "./spans";

export interface Reloading {
  id: number;
  audit: Audit;
  reloads: ReloadStore;
}

/** Each step can be repeated after a crash, and is until the chunk's end is saved. */
export type ChunkStep = (
  reloading: Reloading,
  records: KafkaRecord[],
  span: ReloadSpan,
) => Promise<Partial<ReloadCounts>>;

/** Leaves exactly the rows that the current spec makes of these records. */
export const reloadChunk: ChunkStep = async (reloading, records, span) => {
  const { audit } = reloading;
  const expectations = await expectationsOf(audit, records, span);
  let rowsRemoved = await removeRowsNotMadeBy(reloading, expectations, span);
  const { counts, deadLetters } = await audit.pipeline.write(records, sourceOf(span));

  // Where the database refused the new row, the old one is still there.
  const failed = new Set(deadLetters.map(({ record }) => record.offset));
  const refused = expectations
    .filter(({ record, refusal }) => refusal === null && failed.has(record.offset))
    .map((expectation) => ({ ...expectation, rows: [] }));
  rowsRemoved += await removeRowsNotMadeBy(reloading, refused, span);

  await updateDeadLetters(audit, expectations, deadLetters);
  return {
    records: records.length,
    rowsWritten: counts.rows,
    rowsRemoved,
    deadLetters: deadLetters.length,
    skipped: counts.skipped,
  };
};

/**
 * Writes again the records whose keys lost a row. The removed row had displaced them, or kept them
 * out, and the upsert's guard now picks the newest.
 */
export const restoreChunk: ChunkStep = async ({ id, audit, reloads }, records, span) => {
  const expectations = await expectationsOf(audit, records, span);
  const identities = expectations.flatMap(({ rows }) => rows.map(({ identity }) => identity));
  const removed = reloads.removedKeysAmong(id, identities);
  const wanted = expectations
    .filter(({ rows }) => rows.some(({ identity }) => removed.has(identity)))
    .map(({ record }) => record);
  // What the database refuses here it refused before, and is a dead letter already.
  if (wanted.length > 0) await audit.pipeline.write(wanted, sourceOf(span));
  return { restored: wanted.length };
};

const sourceOf = ({ topic, partition, generation }: ReloadSpan) => ({
  topic,
  partition,
  generation,
});

/**
 * Only records with a row that they no longer make lose their rows. The upsert replaces the rest
 * in place, so readers never miss them, and rows whose record was compacted away are left alone.
 */
async function removeRowsNotMadeBy(
  { id, audit, reloads }: Reloading,
  expectations: Expectation[],
  span: ReloadSpan,
): Promise<number> {
  const { table } = audit;
  const records = expectations.map(({ record }) => record);
  if (!records[0]) return 0;
  const made = new MadeRows();
  made.add(expectations);
  // A table without a key would store the rows twice.
  const replacesInPlace = table.keyColumns.length > 0;

  await table.refresh();
  let removed = 0;
  const range = { ...span, from: records[0].offset, to: offsetAfter(records) };
  for await (const rows of made.holdAgainst(table, range)) {
    const stale = rows.filter(
      ({ standing }) => standing === "not-made" || (standing === "made" && !replacesInPlace),
    );
    if (stale.length === 0) continue;
    const offsets = new Set(stale.map(({ offset }) => offset));
    if (hasBusinessKey(audit)) {
      // First, since nothing else would remember these keys after a crash.
      const keys = rows.filter(({ offset }) => offsets.has(offset)).map(({ identity }) => identity);
      reloads.noteRemovedKeys(id, keys);
    }
    await table.removeFrom(span, [...offsets]);
    removed += stale.length;
  }
  return removed;
}
