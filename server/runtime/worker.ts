import { endpoints } from "@/lib/api/endpoints";
import { kindOf, messageOf } from "@/lib/errors";
import type { JobReport, Order, Orders } from "@/lib/schemas/workers";
import type { Cluster } from "@/server/kafka/cluster";
import { abortWith, sleep } from "@/server/waiting";
import { JobMeter } from "./job-meter";
import type { Program } from "./program";
import { Reporter, type ReporterOptions } from "./reporter";
import { runJob } from "./run-job";

/** How long the console holds a request for orders when nothing changes. */
export const LONGEST_WAIT_FOR_ORDERS_MS = 25_000;
/** A machine that vanishes closes no connection. */
const ORDERS_TIMEOUT_MS = LONGEST_WAIT_FOR_ORDERS_MS + 10_000;
const REPORT_EVERY_MS = 1000;

export interface WorkerOptions extends ReporterOptions {
  cluster: Cluster;
  openProgram(order: Order, meter: JobMeter): Promise<Program>;
  /** Throws a conflict if a console that is back is no longer one that this worker may serve. */
  checkConsole?(): Promise<void>;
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
  private readonly reporter: Reporter;

  constructor(private readonly options: WorkerOptions) {
    this.reporter = new Reporter(options, () =>
      [...this.jobs].map(([name, job]) => takeReport(name, job)),
    );
  }

  /** Until the signal aborts, or the console turns it away, which is thrown. It drains first. */
  async run(signal: AbortSignal): Promise<void> {
    const timer = setInterval(() => this.reporter.report(), REPORT_EVERY_MS);
    void this.reporter.report();
    try {
      await this.followOrders(signal);
    } finally {
      this.obey([]);
      await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
      clearInterval(timer);
      await this.reporter.leave();
    }
  }

  private async followOrders(signal: AbortSignal): Promise<void> {
    const { log, checkConsole } = this.options;
    let after: string | undefined;
    let isAway = false;
    while (!signal.aborted) {
      try {
        if (isAway) await checkConsole?.();
        const orders = await this.readOrders(isAway ? undefined : after, signal);
        if (isAway) log.info("the console is back");
        isAway = false;
        after = orders.version;
        this.obey(orders.jobs);
      } catch (error) {
        if (kindOf(error) === "unauthorized" || kindOf(error) === "conflict") throw error;
        if (!isAway && !signal.aborted)
          log.warn({ reason: messageOf(error) }, "the console is away; its jobs carry on");
        isAway = true;
        await sleep(1000, signal);
      }
    }
  }

  private async readOrders(after: string | undefined, signal: AbortSignal): Promise<Orders> {
    const wait = abortWith(signal);
    const timer = setTimeout(() => wait.abort(), ORDERS_TIMEOUT_MS);
    try {
      return await this.options.console.call(endpoints.getOrders, {
        query: { after },
        signal: wait.signal,
      });
    } finally {
      clearTimeout(timer);
      wait.abort();
    }
  }

  private obey(orders: Order[]): void {
    for (const [name, job] of this.jobs) {
      if (job.stop.signal.aborted || orders.some(({ runId }) => runId === job.runId)) continue;
      job.stop.abort();
      void job.ended.then(() => {
        if (this.jobs.get(name) === job) this.jobs.delete(name);
        this.reporter.runEnded(takeReport(name, job));
      });
    }
    for (const order of orders) {
      if (this.jobs.get(order.spec.name)?.runId !== order.runId) this.start(order);
    }
  }

  private start(order: Order): void {
    const { runId, spec, savedPositions } = order;
    const { cluster, openProgram } = this.options;
    const log = this.options.log.child({ job: spec.name });
    const meter = new JobMeter(log);
    const stop = new AbortController();
    const previous = this.jobs.get(spec.name);

    const run = async () => {
      await previous?.ended;
      const open = () => openProgram(order, meter);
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
      void this.reporter.report();
    });
    const job: RunningJob = { runId, meter, stop, ended, haltReason: null };
    this.jobs.set(spec.name, job);
  }
}

function takeReport(name: string, { runId, meter, haltReason }: RunningJob): JobReport {
  const report = { name, runId, ...meter.takeReport() };
  return haltReason ? { ...report, state: "halted", reason: haltReason, partitions: [] } : report;
}
