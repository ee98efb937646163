import { isDeepStrictEqual } from "node:util";
import type { StoredJob } from "@/server/store/job-store";
import { sleep } from "@/server/waiting";
import { isRateKnown, progressIfKnown } from "./describe-job";
import type { JobContext } from "./job-context";
import { POINT_SECONDS } from "./job-history";
import { noteRebalance } from "./note-rebalance";

/** Samples every job's lag for its chart, notes rebalances, and keeps the console's copy of its position. */
export async function watchJobs(context: JobContext, signal: AbortSignal): Promise<void> {
  const periodMs = POINT_SECONDS * 1000;
  while (!signal.aborted) {
    await Promise.all(context.store.list().map((job) => observe(context, job, signal))).catch(
      (error: unknown) => context.log.error({ err: error }, "could not sample the jobs"),
    );
    // Just after each point begins, so that every point gets one sample.
    await sleep(periodMs - (Date.now() % periodMs) + 10, signal);
  }
}

async function observe(context: JobContext, job: StoredJob, signal: AbortSignal): Promise<void> {
  const { store, board } = context;
  const { name } = job.spec;
  const progress = await progressIfKnown(context, job);
  if (signal.aborted || store.find(name)?.createdAt !== job.createdAt) return;

  board.historyOf(name).observe(progress?.lag ?? null, isRateKnown(job, board));
  if (progress) noteRebalance(context, name, progress.partitions.length);
  if (progress && !isDeepStrictEqual(progress.commits, job.positions))
    store.savePositions(name, progress.commits);
}
