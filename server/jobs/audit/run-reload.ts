import { isWeirError, messageOf, WeirError } from "@/lib/errors";
import { plural } from "@/lib/format/numbers";
import type { ReloadCounts } from "@/lib/schemas/audit";
import type { JobContext } from "@/server/jobs/job-context";
import { topicIn } from "@/server/kafka/cluster";
import { type ReloadSpan, ReloadStore, type StoredReload } from "@/server/store/reload-store";
import { sleep } from "@/server/waiting";
import { type Audit, openAudit } from "./audit";
import { tableRefusalOf } from "./plan-reload";
import { type ChunkStep, reloadChunk, restoreChunk } from "./reload-chunk";
import { chunksOf, earliestOf, offsetAfter, type Span, spansOf } from "./spans";

const RETRY_AFTER_MS = 3000;

export const NOTHING_RELOADED: ReloadCounts = {
  records: 0,
  rowsWritten: 0,
  rowsRemoved: 0,
  deadLetters: 0,
  skipped: 0,
  restored: 0,
};

export function toReloadSpan({
  topic,
  topicId,
  generation,
  partition,
  from,
  to,
}: Span): ReloadSpan {
  return { topic, topicId, generation, partition, from, to, next: from };
}

/**
 * Goes on from the saved progress until the reload ends or its job is deleted. It retries every
 * failure, since giving up could leave rows removed and not read again.
 */
export async function runReload(context: JobContext, id: number): Promise<void> {
  const reloads = new ReloadStore(context.sqliteStore);
  for (let reload = reloads.find(id); reload?.endedAt === null; reload = reloads.find(id)) {
    try {
      await new Attempt(await openAudit(context, reload.job), reloads, reload).run();
    } catch (error) {
      const saved = reloads.find(id);
      if (!saved) return;
      const waitingFor = messageOf(error);
      if (waitingFor !== saved.waitingFor)
        context.log.warn({ err: error, job: saved.job }, "reload is waiting");
      reloads.save({ ...saved, waitingFor });
      await sleep(RETRY_AFTER_MS);
    }
  }
}

/** A reload's work under one revision of the spec. It returns early when there is another. */
class Attempt {
  constructor(
    private readonly audit: Audit,
    private readonly reloads: ReloadStore,
    private readonly reload: StoredReload,
  ) {}

  async run(): Promise<void> {
    const { audit, reload, reloads } = this;
    const refusal = tableRefusalOf(audit);
    if (refusal) throw new WeirError("conflict", refusal);
    if (reload.revision !== audit.job.revision) this.startOver();

    if (reload.state === "reloading") {
      if (!(await this.workThrough(reload.spans, reloadChunk))) return;
      // To the very end: CrateDB's delete can also take a row that the job has just replaced.
      const spans = reloads.hasRemovedKeys(reload.id) ? await spansOf(audit, {}) : [];
      reload.restoreSpans = spans.map((span) => toReloadSpan({ ...span, to: span.end }));
      reload.state = "restoring";
      reloads.save(reload);
    }
    if (await this.workThrough(reload.restoreSpans, restoreChunk)) await this.finish();
  }

  /** The whole range gets one spec. */
  private startOver(): void {
    const { reload } = this;
    for (const span of reload.spans) span.next = span.from;
    reload.state = "reloading";
    reload.revision = this.audit.job.revision;
    reload.counts = { ...NOTHING_RELOADED, rowsRemoved: reload.counts.rowsRemoved };
    reload.losses = [];
  }

  private async workThrough(spans: ReloadSpan[], step: ChunkStep): Promise<boolean> {
    const { audit, reload, reloads } = this;
    const { cluster, store } = audit.context;
    for (const span of spans.filter(({ next, to }) => next < to)) {
      await this.passOverWhatIsGone(span);
      for await (const records of chunksOf(cluster, { ...span, from: span.next })) {
        const job = store.find(reload.job);
        if (job?.revision !== reload.revision || job.createdAt !== audit.job.createdAt)
          return false;
        const counts = await step({ id: reload.id, audit, reloads }, records, span);
        for (const name of Object.keys(counts) as (keyof ReloadCounts)[])
          reload.counts[name] += counts[name] ?? 0;
        span.next = offsetAfter(records);
        reload.waitingFor = null;
        reloads.save(reload);
      }
      span.next = span.to;
    }
    return true;
  }

  private async passOverWhatIsGone(span: ReloadSpan): Promise<void> {
    const { cluster } = this.audit.context;
    const topic = topicIn(await cluster.look([span.topic]), span.topic);
    if (isWeirError(topic) && topic.kind !== "not-found") throw topic;
    const isSameTopic = !isWeirError(topic) && topic.id === span.topicId;
    const heldFrom = isSameTopic ? Math.min(span.to, await earliestOf(cluster, span)) : span.to;
    if (heldFrom <= span.next) return;
    if (this.reload.state === "reloading") {
      this.reload.losses.push(
        `Kafka dropped offsets ${span.next} to ${heldFrom - 1} of partition ${span.partition} of \`${span.topic}\` before they were read again.`,
      );
    }
    span.next = heldFrom;
  }

  private async finish(): Promise<void> {
    const { audit, reload } = this;
    await audit.table.refresh();
    const { records, rowsWritten, rowsRemoved, deadLetters } = reload.counts;
    const state = reload.losses.length > 0 ? "incomplete" : "done";
    this.reloads.save({ ...reload, state, endedAt: Date.now(), waitingFor: null });
    const summary = `Reloaded ${plural(records, "record")}: ${plural(rowsWritten, "row")} written, ${plural(rowsRemoved, "row")} removed, ${plural(deadLetters, "dead letter")}.`;
    const message = [summary, ...reload.losses.slice(0, 3)].join(" ");
    audit.context.timeline.add(reload.job, { kind: "reload", message });
  }
}
