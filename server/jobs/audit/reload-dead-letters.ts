import { indexDeadLetters } from "@/server/jobs/repair/index-dead-letters";
import { Producer } from "@/server/kafka/producer";
import {
  clearedDeadLetter,
  deadLetterRecord,
  ensureDeadLetterTopic,
} from "@/server/runtime/dead-letters";
import type { SetAside } from "@/server/runtime/program";
import { RedriveStore } from "@/server/store/redrive-store";
import type { Audit, Expectation } from "./audit";
import { originAt } from "./audited-table";

/** Keeps the records that fail now, and clears the dead letters of those that no longer do. */
export async function updateDeadLetters(
  { context, job }: Audit,
  expectations: Expectation[],
  failures: SetAside[],
): Promise<void> {
  const { name } = job.spec;
  const index = await indexDeadLetters(context, name);
  const letterOf = (source: Expectation["source"], offset: number) =>
    index.newest({ letter: originAt(source, offset) }, 1)[0];

  const failed = new Set(failures.map(({ record }) => record.offset));
  const hasLetters = index.count({ all: true }) > 0;
  const cured = (hasLetters ? expectations : []).flatMap((expectation) => {
    const { source, record } = expectation;
    const letter = failed.has(record.offset) ? undefined : letterOf(source, record.offset);
    return letter ? [{ ...expectation, letter }] : [];
  });
  if (cured.length === 0 && failures.length === 0) return;
  const idsOf = (setAside: SetAside[]) =>
    setAside.flatMap((failure) => letterOf(failure, failure.record.offset)?.id ?? []);
  const fresh = failures.filter((failure) => !letterOf(failure, failure.record.offset));

  const ledger = new RedriveStore(context.sqliteStore, name);
  const unsettled = cured.filter(({ letter }) => !letter.settled);
  const written = unsettled.filter(({ rows }) => rows.length > 0).length;
  ledger.settle(
    unsettled.map(({ letter }) => letter.id),
    {
      written,
      replaced: 0,
      skipped: unsettled.length - written,
      rows: unsettled.reduce((sum, { rows }) => sum + rows.length, 0),
    },
  );

  // Or, after a rewind, the ledger would take these copies for the job's second reading.
  ledger.expectNewReasons(idsOf(failures));
  await ensureDeadLetterTopic(context.cluster, name);
  await new Producer(context.cluster).send([
    ...failures.map((failure) => deadLetterRecord(name, failure)),
    ...cured.map(({ source, record }) => clearedDeadLetter(name, source, record.offset)),
  ]);

  // The workers counted these as something else, so a later redrive must not count them again.
  await indexDeadLetters(context, name);
  ledger.settle(idsOf(fresh), { written: 0, replaced: 0, skipped: 0, rows: 0 });
}
