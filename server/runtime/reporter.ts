import type { ApiClient } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { kindOf } from "@/lib/errors";
import type { JobReport, WorkerReport } from "@/lib/schemas/workers";
import type { Logger } from "@/server/logger";

/** With nothing new to say, a report only shows that the worker lives. */
const QUIET_REPORT_EVERY_MS = 5000;
const POST_TIMEOUT_MS = 3000;

export interface ReporterOptions {
  id: string;
  console: Pick<ApiClient, "call">;
  log: Logger;
}

/** Posts a worker's reports in order. One that fails is posted again before any other is taken. */
export class Reporter {
  private readonly startedAt = Date.now();
  private readonly ended: JobReport[] = [];
  private sequence = 0;
  private unsent: WorkerReport | undefined;
  private last = { text: "", at: 0 };
  private posting = Promise.resolve();
  private isQueued = false;
  private isLeaving = false;

  constructor(
    private readonly options: ReporterOptions,
    /** Empties the jobs' meters, which are bounded while nothing takes from them. */
    private readonly takeReports: () => JobReport[],
  ) {}

  report(): Promise<void> {
    if (this.isQueued) return this.posting;
    this.isQueued = true;
    this.posting = this.posting.then(async () => {
      this.isQueued = false;
      if (!(await this.postUnsent())) return;
      this.unsent = this.nextReport();
      await this.postUnsent();
    });
    return this.posting;
  }

  /** The last report of a run, whose work and events would otherwise go with it. */
  runEnded(report: JobReport): void {
    this.ended.push(report);
    void this.report();
  }

  leave(): Promise<void> {
    this.isLeaving = true;
    return this.report();
  }

  private nextReport(): WorkerReport | undefined {
    const news = {
      jobs: this.takeReports(),
      ended: this.ended.splice(0),
      isLeaving: this.isLeaving,
    };
    const text = JSON.stringify(news);
    const now = performance.now();
    const hasWork = news.jobs.some(({ work, events }) => work.length + events.length > 0);
    if (!hasWork && text === this.last.text && now - this.last.at < QUIET_REPORT_EVERY_MS) return;
    this.last = { text, at: now };
    return {
      worker: this.options.id,
      startedAt: this.startedAt,
      sequence: ++this.sequence,
      ...news,
    };
  }

  private async postUnsent(): Promise<boolean> {
    if (!this.unsent) return true;
    const { console, log } = this.options;
    try {
      const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
      await console.call(endpoints.reportWork, { body: this.unsent, signal });
    } catch (error) {
      // One that the console cannot accept would hold back all the rest for ever.
      const isHopeless = kindOf(error) === "invalid" || kindOf(error) === "too-large";
      log[isHopeless ? "warn" : "debug"]({ err: error }, "could not report to the console");
      if (!isHopeless) return false;
    }
    this.unsent = undefined;
    return true;
  }
}
