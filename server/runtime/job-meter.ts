import { recordLatency } from "@/lib/latency-histogram";
import type { JobEvent } from "@/lib/schemas/timeline";
import type { JobReport, SecondOfWork } from "@/lib/schemas/workers";
import type { TopicPartition } from "@/server/kafka/types";
import type { Logger } from "@/server/logger";

/** Enough for a console that is away for a while, and a bound for when there is none. */
const MAX_UNREPORTED_SECONDS = 120;
const MAX_UNREPORTED_EVENTS = 200;

/** What one process knows about its share of a job. */
export class JobMeter {
  private partitions: TopicPartition[] | null = null;
  private readonly problems = new Map<object, string>();
  private work: SecondOfWork[] = [];
  private events: JobEvent[] = [];
  private lastWriteAt: number | null = null;

  constructor(private readonly log: Logger) {}

  assigned(partitions: TopicPartition[]): void {
    this.partitions = partitions.map(({ topic, partition }) => ({ topic, partition }));
    this.log.info({ partitions: partitions.length }, "partitions assigned");
  }

  /** Something for the job's timeline. */
  note(event: Omit<JobEvent, "at">): void {
    this.log.info({ kind: event.kind }, event.message);
    if (this.events.push({ ...event, at: Date.now() }) > MAX_UNREPORTED_EVENTS) this.events.shift();
  }

  batchCommitted(rows: number, latencyMs: number): void {
    const now = Date.now();
    const second = Math.floor(now / 1000);
    let current = this.work.at(-1);
    if (current?.second !== second) {
      current = { second, rows: 0, latency: {} };
      if (this.work.push(current) > MAX_UNREPORTED_SECONDS) this.work.shift();
    }
    current.rows += rows;
    recordLatency(current.latency, latencyMs);
    if (rows > 0) this.lastWriteAt = now;
  }

  /** The job waits for as long as any of its `activities` has a problem. */
  setProblem(activity: object, problem: string, error?: unknown): void {
    if (![...this.problems.values()].includes(problem)) this.log.warn({ err: error }, problem);
    this.problems.set(activity, problem);
  }

  clearProblem(activity: object): void {
    this.problems.delete(activity);
  }

  /** Hands over the work done since the last call. */
  takeReport(): Omit<JobReport, "name" | "runId"> {
    const [reason = null] = this.problems.values();
    const work = this.work;
    this.work = [];
    return {
      state: reason ? "waiting" : this.partitions ? "running" : "starting",
      reason,
      partitions: this.partitions ?? [],
      work,
      events: this.events.splice(0),
      lastWriteAt: this.lastWriteAt,
    };
  }
}
