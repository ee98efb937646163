import { isWeirError, WeirError } from "@/lib/errors";
import { plural } from "@/lib/format/numbers";
import type { AuditRange, VerifyCounts, VerifyLine, VerifyQuery } from "@/lib/schemas/audit";
import type { JobContext } from "@/server/jobs/job-context";
import { indexDeadLetters } from "@/server/jobs/repair/index-dead-letters";
import { watchForRedrives } from "@/server/jobs/repair/redrive";
import { ALREADY_RELOADING, ReloadStore } from "@/server/store/reload-store";
import { type Audit, openAudit } from "./audit";
import { isOpaque } from "./compare-values";
import { lengthOf, notesOn, type Span, spansOf } from "./spans";
import { Tally } from "./tally";
import { Verification } from "./verification";

/** Throws what is wrong with the request; later failures end the lines with a `failed` one. */
export async function verifyJob(
  context: JobContext,
  name: string,
  { limit, ...range }: VerifyQuery,
  signal: AbortSignal,
): Promise<AsyncGenerator<VerifyLine[]>> {
  const audit = await openAudit(context, name);
  audit.table.requireKey();
  const requireUndisturbed = watchForChanges(audit);

  // In this order: what the job committed was kept or written before, and so was a redrive's row.
  const spans = await spansOf(audit, range);
  const recreated = spans.find((span) => span.isRecreated);
  if (recreated) {
    throw new WeirError(
      "conflict",
      `The topic ${recreated.topic} was deleted and created again, and the job has read none of the new one. Choose a way on in its Position tab.`,
    );
  }
  const letters = await indexDeadLetters(context, name);
  await audit.table.refresh();

  const tally = new Tally(limit);
  const verification = new Verification(audit, letters, tally, signal);
  const notes = [
    ...notesOn(audit, range, spans),
    ...notesOnExpired(range, spans),
    ...limitsOf(audit),
  ];
  const progress = () => ({
    counts: { ...tally.counts },
    offsetsRead: verification.offsetsRead,
    offsets: lengthOf(spans),
    notes: [...notes, ...notesOnCounts(tally.counts, verification.offsetsExpired)],
  });

  async function* lines(): AsyncGenerator<VerifyLine[]> {
    try {
      yield [{ type: "progress", ...progress() }];
      for await (const _ of verification.run(spans)) {
        requireUndisturbed();
        yield [...tally.takeFindings(), { type: "progress", ...progress() }];
      }
      requireUndisturbed();
      yield [...tally.takeFindings(), { type: "done", ...progress() }];
    } catch (error) {
      if (signal.aborted) return;
      if (!isWeirError(error)) context.log.error({ err: error, job: name }, "verify failed");
      const message = isWeirError(error)
        ? error.message
        : "Weir failed unexpectedly. Its log has the cause.";
      yield [{ type: "failed", message, ...progress() }];
    }
  }
  return lines();
}

/** An edit, a reload or a redrive would make rows look wrong that are only changing. */
function watchForChanges({ context, job }: Audit): () => void {
  const { name } = job.spec;
  const reloads = new ReloadStore(context.sqliteStore);
  if (reloads.isReloading(name)) throw new WeirError("conflict", ALREADY_RELOADING);
  const lastReload = reloads.newestId(name);
  const wasRedriven = watchForRedrives(context, name);
  return () => {
    const wasEdited = context.store.get(name).revision !== job.revision;
    if (!wasEdited && reloads.newestId(name) === lastReload && !wasRedriven()) return;
    throw new WeirError(
      "conflict",
      "The job was edited, reloaded or redriven meanwhile. Verify it again.",
    );
  };
}

function notesOnExpired({ firstOffset }: AuditRange, spans: Span[]): string[] {
  const asked = Number(firstOffset ?? 0);
  const cut = spans.filter(({ from, earliest }) => from === earliest && asked < earliest).length;
  const note = `Kafka has dropped the oldest records of ${plural(cut, "partition")}. Their rows are not checked.`;
  return cut > 0 ? [note] : [];
}

function limitsOf({ table }: Audit): string[] {
  const opaque = table.table.columns.filter(({ type }) => isOpaque(type));
  return [
    !table.hasOrigin &&
      `${table.name} has no origin columns. Verify cannot find rows that no record explains, nor tell which partition's record of a key should have won.`,
    opaque.length > 0 &&
      `The database spells ${opaque.map(({ name }) => `\`${name}\``).join(", ")} in its own way, so only whether there is a value is compared.`,
  ].filter((note) => typeof note === "string");
}

function notesOnCounts({ undecided, compactedRows }: VerifyCounts, expired: number): string[] {
  return [
    expired > 0 && `Kafka dropped ${plural(expired, "offset")} before their turn came.`,
    compactedRows > 0 &&
      `Kafka has no record at the origin of ${plural(compactedRows, "row")}, as happens after compaction. Those cannot be checked.`,
    undecided > 0 &&
      `Too many rows are unlike their record to look for all their later records, which leaves ${plural(undecided, "record")} undecided. Verify a shorter range.`,
  ].filter((note) => typeof note === "string");
}
