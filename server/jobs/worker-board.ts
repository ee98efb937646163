import { randomUUID } from "node:crypto";
import type { JobReport, Orders, WorkerReport } from "@/lib/schemas/workers";
import type { Logger } from "@/server/logger";
import type { JobStore } from "@/server/store/job-store";
import { abortWith, sleep } from "@/server/waiting";
import { JobHistory } from "./job-history";

/** A quiet worker reports every 5 s. */
const SILENT_AFTER_MS = 12_000;
const LONGEST_WAIT_FOR_ORDERS_MS = 50_000;

/** The console's side of the workers' protocol: specs go down, reports come up. */
export class WorkerBoard {
  private readonly workers = new Map<string, { heardAt: number; jobs: JobReport[] }>();
  private readonly histories = new Map<string, JobHistory>();
  private version = randomUUID();
  private changed = new AbortController();

  constructor(
    private readonly store: JobStore,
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
      .map(({ runId, spec, positions }) => ({ runId, spec, savedPositions: positions }));
    return { version: this.version, jobs };
  }

  announceChange(): void {
    this.version = randomUUID();
    this.changed.abort();
    this.changed = new AbortController();
  }

  receive({ worker, jobs }: WorkerReport): void {
    this.workers.set(worker, { heardAt: performance.now(), jobs });
    for (const report of jobs) {
      this.historyOf(report.name).addWork(report);
      if (report.state === "halted" && this.store.halt(report.runId, report.reason ?? "")) {
        this.log.error({ job: report.name, reason: report.reason }, "job halted");
        this.announceChange();
      }
    }
  }

  /** For a worker that is known to have ended. */
  forgetWorker(worker: string): void {
    this.workers.delete(worker);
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
}
