import { WeirError } from "@/lib/errors";
import { plural } from "@/lib/format/numbers";
import type { AuditRange, Reload } from "@/lib/schemas/audit";
import type { JobContext } from "@/server/jobs/job-context";
import { ReloadStore, type StoredReload } from "@/server/store/reload-store";
import { openAudit } from "./audit";
import { planReload } from "./plan-reload";
import { NOTHING_RELOADED, runReload, toReloadSpan } from "./run-reload";
import { lengthOf } from "./spans";

export async function startReload(
  context: JobContext,
  name: string,
  range: AuditRange,
): Promise<Reload> {
  const { preview, spans } = await planReload(await openAudit(context, name), range);
  if (preview.refusal) throw new WeirError("conflict", preview.refusal);

  const reload = new ReloadStore(context.sqliteStore).add({
    job: context.store.get(name).spec.name,
    state: "reloading",
    range,
    revision: preview.revision,
    startedAt: Date.now(),
    endedAt: null,
    counts: NOTHING_RELOADED,
    waitingFor: null,
    losses: [],
    spans: spans.map(toReloadSpan),
    restoreSpans: [],
  });
  const message = `Began to reload ${plural(lengthOf(spans), "offset")} in ${plural(spans.length, "partition")}, with revision ${preview.revision}.`;
  context.timeline.add(name, { kind: "reload", message });
  runInBackground(context, reload);
  return describeReload(reload);
}

export function continueReloads(context: JobContext): void {
  for (const reload of new ReloadStore(context.sqliteStore).unfinished())
    runInBackground(context, reload);
}

function runInBackground(context: JobContext, { id, job }: StoredReload): void {
  runReload(context, id).catch((error: unknown) =>
    context.log.error({ err: error, job }, "reload stopped until the console starts again"),
  );
}

export function listReloads(context: JobContext, name: string): Reload[] {
  context.store.get(name);
  return new ReloadStore(context.sqliteStore).list(name).map(describeReload);
}

function describeReload({ job: _, spans, restoreSpans, ...reload }: StoredReload): Reload {
  const current = reload.state === "restoring" ? restoreSpans : spans;
  const offsetsRead = lengthOf(current.map(({ from, next }) => ({ from, to: next })));
  return { ...reload, offsets: lengthOf(current), offsetsRead };
}
