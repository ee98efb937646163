import type { ApiClient } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { messageOf } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { JobReport, Order } from "@/lib/schemas/workers";
import type { Cluster } from "@/server/kafka/cluster";
import type { Logger } from "@/server/logger";
import { sleep } from "@/server/waiting";
import { JobMeter } from "./job-meter";
import type { Program } from "./program";
import { runJob } from "./run-job";

const REPORT_EVERY_MS = 1000;
/** With nothing new to say, a report only shows that the worker lives. */
const QUIET_REPORT_EVERY_MS = 5000;

export interface WorkerOptions {
  id: string;
  console: ApiClient;
  cluster: Cluster;
  openProgram(spec: JobSpec): Promise<Program>;
  log: Logger;
}

interface RunningJob {
  runId: string;
  meter: JobMeter;
  stop: AbortController;
  /** Settles once it has drained or halted. */
  ended: Promise<void>;
  haltReason: string | null;
}

/** Runs the jobs that a console orders, and carries on with them when it cannot be reached. */
export class Worker {
  private readonly jobs = new Map<string, RunningJob>();
  private lastReport = { text: "", at: 0 };
  private reporting = Promise.resolve();

  constructor(private readonly options: WorkerOptions) {}

  /** Until the signal aborts; then it drains every job. */
  async run(signal: AbortSignal): Promise<void> {
    const reporter = setInterval(() => this.report(), REPORT_EVERY_MS);
    this.report();
    await this.followOrders(signal);
    this.obey([]);
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
    clearInterval(reporter);
  }

  private async followOrders(signal: AbortSignal): Promise<void> {
    let after: string | undefined;
    while (!signal.aborted) {
      try {
        const orders = await this.options.console.call(endpoints.getOrders, {
          query: { after },
          signal,
        });
        after = orders.version;
        this.obey(orders.jobs);
      } catch (error) {
        if (!signal.aborted)
          this.options.log.warn({ err: error }, "could not read the console's orders");
        await sleep(1000, signal);
      }
    }
  }

  private obey(orders: Order[]): void {
    for (const [name, job] of this.jobs) {
      if (orders.some(({ runId }) => runId === job.runId)) continue;
      job.stop.abort();
      void job.ended.then(() => {
        if (this.jobs.get(name) === job) this.jobs.delete(name);
        this.report();
      });
    }
    for (const order of orders) {
      if (this.jobs.get(order.spec.name)?.runId !== order.runId) this.start(order);
    }
  }

  private start({ runId, spec, savedPositions }: Order): void {
    const { cluster, openProgram } = this.options;
    const log = this.options.log.child({ job: spec.name });
    const meter = new JobMeter(log);
    const stop = new AbortController();
    const previous = this.jobs.get(spec.name);

    const run = async () => {
      await previous?.ended;
      const open = () => openProgram(spec);
      // The console refused a stranger's group at creation; since then, a bare commit is a reset.
      await runJob({
        cluster,
        open,
        meter,
        signal: stop.signal,
        savedPositions,
        adoptPositions: true,
      });
    };
    const ended = run().catch((error: unknown) => {
      log.error({ err: error }, "job halted");
      job.haltReason = messageOf(error);
      this.report();
    });
    const job: RunningJob = { runId, meter, stop, ended, haltReason: null };
    this.jobs.set(spec.name, job);
  }

  /** One at a time, so that an older report cannot overtake a newer. */
  private report(): void {
    this.reporting = this.reporting.then(() => this.sendReport());
  }

  private async sendReport(): Promise<void> {
    const jobs = [...this.jobs].map(([name, { runId, meter, haltReason }]): JobReport => {
      const report = { name, runId, ...meter.takeReport() };
      return haltReason
        ? { ...report, state: "halted", reason: haltReason, partitions: [] }
        : report;
    });
    const text = JSON.stringify(jobs);
    const now = performance.now();
    if (text === this.lastReport.text && now - this.lastReport.at < QUIET_REPORT_EVERY_MS) return;

    const body = { worker: this.options.id, jobs };
    try {
      await this.options.console.call(endpoints.reportWork, {
        body,
        signal: AbortSignal.timeout(REPORT_EVERY_MS * 3),
      });
      this.lastReport = { text, at: now };
    } catch (error) {
      this.options.log.debug({ err: error }, "could not report to the console");
    }
  }
}
