import { randomUUID } from "node:crypto";
import type { JobReport, Orders, WorkerReport, WorkerSummary } from "@/lib/schemas/workers";
import type { Logger } from "@/server/logger";
import { LONGEST_WAIT_FOR_ORDERS_MS } from "@/server/runtime/worker";
import type { JobStore } from "@/server/store/job-store";
import type { TimelineStore } from "@/server/store/timeline-store";
import { abortWith, sleep } from "@/server/waiting";
import { JobHistory } from "./job-history";

/** A quiet worker reports every 5 s. */
const SILENT_AFTER_MS = 12_000;
const FORGOTTEN_AFTER_MS = 15 * 60_000;

interface HeardWorker extends Pick<WorkerReport, "startedAt" | "sequence" | "jobs"> {
  /** On the monotonic clock. */
  heardAt: number;
}

/** The console's side of the workers' protocol: specs go down, reports come up. */
export class WorkerBoard {
  /** The one heard last comes last. */
  private readonly workers = new Map<string, HeardWorker>();
  private readonly localWorkers = new Set<string>();
  private readonly histories = new Map<string, JobHistory>();
  private version = randomUUID();
  private changed = new AbortController();

  constructor(
    private readonly store: JobStore,
    private readonly timeline: TimelineStore,
    private readonly log: Logger,
  ) {}

  /** Answers at once unless the worker already has this version. */
  async orders(after: string | undefined, signal: AbortSignal): Promise<Orders> {
    if (after === this.version) {
      const wait = abortWith(signal, this.changed.signal);
      await sleep(LONGEST_WAIT_FOR_ORDERS_MS, wait.signal);
      wait.abort();
    }
    const jobs = this.store
      .list()
      .filter(({ paused, haltReason }) => !paused && haltReason === null)
      .map(({ runId, spec, positions }) => ({
        runId,
        spec,
        savedPositions: positions,
        missingFields: this.timeline.missingFields(spec.name),
      }));
    return { version: this.version, jobs };
  }

  announceChange(): void {
    this.version = randomUUID();
    this.changed.abort();
    this.changed = new AbortController();
  }

  receive({ worker, startedAt, sequence, jobs, ended, isLeaving }: WorkerReport): void {
    const last = this.workers.get(worker);
    if (last?.startedAt === startedAt && sequence <= last.sequence) return;
    const now = performance.now();
    for (const [id, { heardAt }] of this.workers) {
      if (id === worker || now - heardAt > FORGOTTEN_AFTER_MS) this.workers.delete(id);
    }
    if (!isLeaving) this.workers.set(worker, { heardAt: now, startedAt, sequence, jobs });
    for (const report of [...ended, ...jobs]) this.record(report);
  }

  /** For a worker that the console has started. */
  expectWorker(worker: string): void {
    this.localWorkers.add(worker);
  }

  /** For a worker that is known to have ended. */
  forgetWorker(worker: string): void {
    this.workers.delete(worker);
    this.localWorkers.delete(worker);
  }

  list(): WorkerSummary[] {
    const now = performance.now();
    return [...this.workers]
      .filter(([, { heardAt }]) => now - heardAt <= FORGOTTEN_AFTER_MS)
      .map(([id, { heardAt, startedAt, jobs }]) => ({
        id,
        isLocal: this.localWorkers.has(id),
        isSilent: now - heardAt >= SILENT_AFTER_MS,
        startedAt,
        heardAt: Math.round(Date.now() - (now - heardAt)),
        jobs: jobs.map(({ name, state, reason, partitions }) => ({
          name,
          state,
          reason,
          partitions,
        })),
      }))
      .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  }

  forgetJob(name: string): void {
    this.histories.delete(name);
  }

  liveWorkers(): string[] {
    const since = performance.now() - SILENT_AFTER_MS;
    return [...this.workers].filter(([, { heardAt }]) => heardAt > since).map(([id]) => id);
  }

  reportsOn(name: string): (JobReport & { worker: string })[] {
    return this.liveWorkers().flatMap((worker) => {
      const report = this.workers.get(worker)?.jobs.find((job) => job.name === name);
      return report ? { ...report, worker } : [];
    });
  }

  historyOf(name: string): JobHistory {
    const history = this.histories.get(name) ?? new JobHistory();
    this.histories.set(name, history);
    return history;
  }

  private record(report: JobReport): void {
    const { name, runId, state, events } = report;
    if (!this.store.find(name)) return;
    this.historyOf(name).addWork(report);
    for (const event of events) this.timeline.addOnce(name, event);

    const reason = report.reason ?? "";
    if (state === "halted" && this.store.halt(runId, reason)) {
      this.log.error({ job: name, reason }, "job halted");
      this.timeline.add(name, { kind: "halted", message: reason });
      this.announceChange();
    }
  }
}
