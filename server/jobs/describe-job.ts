import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Job } from "@/lib/schemas/jobs";
import { displayName } from "@/server/database/table";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { byPartition, totalCounts } from "@/server/runtime/checkpoint";
import type { StoredJob } from "@/server/store/job-store";
import { endsWithin } from "@/server/waiting";
import type { JobContext } from "./job-context";
import { type Progress, readProgress } from "./job-progress";
import { withRedrives } from "./repair/ledger";
import type { WorkerBoard } from "./worker-board";

/** A job's state matters most when a server is slow, so the page does not wait longer for one. */
const ANSWER_TIMEOUT_MS = 2000;

export async function describeJob(context: JobContext, name: string): Promise<Job> {
  const { store, board, timeline } = context;
  const asked = store.get(name);
  const [progress, table] = await Promise.all([
    progressIfKnown(context, asked),
    ifKnown(tableOf(context, asked.spec)),
  ]);
  const job = store.get(name);
  const history = board.historyOf(name);
  const holders = byPartition(
    board
      .reportsOn(name)
      .flatMap(({ worker, partitions }) => partitions.map((place) => ({ ...place, worker }))),
  );

  return {
    name,
    ...stateOf(job, board),
    revision: job.revision,
    createdAt: job.createdAt,
    spec: job.spec,
    topics: progress?.topics ?? job.spec.source.topics,
    table: table ?? job.spec.destination.table,
    missingFields: timeline
      .missingFields(name)
      .filter((field) => !job.spec.destination.ignore?.includes(field)),
    rowsPerSecond: isRateKnown(job, board) ? history.rowsPerSecond() : null,
    batchLatencyMs: history.latency(),
    lag: progress?.lag ?? null,
    counts: progress && withRedrives(context, name, totalCounts(progress.commits)),
    lastWriteAt: history.lastWriteAt,
    partitions: (progress?.partitions ?? []).map((place) => ({
      ...place,
      worker: holders.get(partitionKey(place))?.worker ?? null,
    })),
  };
}

export async function listJobs(context: JobContext): Promise<Job[]> {
  const jobs = await Promise.allSettled(
    context.store.list().map(({ spec }) => describeJob(context, spec.name)),
  );
  // One that is deleted meanwhile is simply not listed.
  return jobs.flatMap((job) => (job.status === "fulfilled" ? job.value : []));
}

export function progressIfKnown({ cluster }: JobContext, job: StoredJob): Promise<Progress | null> {
  return ifKnown(readProgress(cluster, job.spec, job.positions));
}

export async function tableOf(context: JobContext, spec: JobSpec): Promise<string> {
  return displayName(await context.database().resolve(spec.destination.table));
}

async function ifKnown<T>(reading: Promise<T>): Promise<T | null> {
  const answer = reading.catch(() => null);
  return (await endsWithin(answer, ANSWER_TIMEOUT_MS)) ? answer : null;
}

export function isRateKnown(job: StoredJob, board: WorkerBoard): boolean {
  return job.paused || job.haltReason !== null || board.reportsOn(job.spec.name).length > 0;
}

function stateOf(job: StoredJob, board: WorkerBoard): Pick<Job, "state" | "reason"> {
  const reports = board.reportsOn(job.spec.name);
  if (job.haltReason !== null) return { state: "halted", reason: job.haltReason };
  if (job.paused) return { state: reports.length > 0 ? "pausing" : "paused", reason: null };
  if (board.liveWorkers().length === 0) {
    return {
      state: "waiting",
      reason:
        "No worker is answering. Start one with `weir worker`; if the console has its own, read its log.",
    };
  }

  const current = reports.filter(({ runId }) => runId === job.runId);
  const waiting = current.find(({ state }) => state === "waiting");
  if (waiting) return { state: "waiting", reason: waiting.reason };
  return {
    state: current.some(({ state }) => state === "running") ? "running" : "starting",
    reason: null,
  };
}
