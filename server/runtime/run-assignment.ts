import { setMaxListeners } from "node:events";
import type { Cluster } from "@/server/kafka/cluster";
import { fetchCommitted } from "@/server/kafka/groups";
import type { Membership } from "@/server/kafka/member";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { Reader } from "@/server/kafka/reader";
import type { CommittedOffset, PartitionOffset } from "@/server/kafka/types";
import { abortWith, endsWithin, sleep, whenAborted } from "@/server/waiting";
import { byPartition, checkpointOf, NO_COUNTS } from "./checkpoint";
import { Committer } from "./committer";
import type { JobMeter } from "./job-meter";
import { Interrupted, persist } from "./persist";
import { tasksOf } from "./placement";
import {
  type PositionOptions,
  partitionsOf,
  refuseRecreatedTopic,
  refuseStrangers,
  requireOffsets,
} from "./positions";
import type { Program, TaskContext } from "./program";
import { runTask } from "./run-task";

/** How long steps in flight get to finish; after that they are left to be repeated. */
export const DRAIN_MS = 15_000;
/** Input held in one step of each task, all tasks together. Each also has a step in preparation. */
const STEP_BYTES_PER_JOB = 12 * 2 ** 20;
const STEP_BYTES_PER_TASK = { least: 64 * 2 ** 10, most: 4 * 2 ** 20 };
const END_POLL_MS = 200;

export interface Assignment {
  cluster: Cluster;
  program: Program;
  membership: Membership;
  meter: JobMeter;
  signal: AbortSignal;
  positions: PositionOptions;
  /** Where a bounded run ends. */
  ends: PartitionOffset[] | undefined;
}

/** Runs one membership's tasks. True when a bounded run is complete; a halt is thrown. */
export async function runAssignment(assignment: Assignment): Promise<boolean> {
  const { cluster, program, membership } = assignment;
  const stop = abortWith(assignment.signal, membership.revoked);
  setMaxListeners(0, stop.signal);
  const reader = new Reader(cluster);
  const committer = new Committer(cluster, program.plan, membership);

  const failures: unknown[] = [];
  const fail = (error: unknown) => {
    if (!(error instanceof Interrupted)) failures.push(error);
    stop.abort();
  };
  let isComplete = false;
  const work = async () => {
    const runs = await startTasks(assignment, { reader, committer, signal: stop.signal });
    await Promise.all(runs.map((run) => run.catch(fail)));
    if (!assignment.ends) return;
    isComplete = await waitForOthers(assignment, assignment.ends, stop.signal);
    stop.abort();
  };

  const working = work().catch(fail);
  await whenAborted(stop.signal);
  await endsWithin(working, DRAIN_MS);
  reader.close();
  committer.close();
  if (failures.length > 0) throw failures[0];
  return isComplete;
}

interface Shared {
  reader: Reader;
  committer: Committer;
  signal: AbortSignal;
}

async function startTasks(
  assignment: Assignment,
  { reader, committer, signal }: Shared,
): Promise<Promise<void>[]> {
  const { program, membership, meter } = assignment;
  const mine = byPartition(membership.partitions);
  const partitions = partitionsOf(membership.topics).filter((place) =>
    mine.has(partitionKey(place)),
  );
  const tasks = await Promise.all(
    tasksOf(program.plan.stages, partitions).map(async (places) => ({
      places,
      commit: await persist(() => committer.forTask(partitionKey(places[0])), meter, signal),
    })),
  );
  const positions = await persist(() => readPositions(assignment, partitions), meter, signal);
  const ends = assignment.ends && byPartition(assignment.ends);
  const share = STEP_BYTES_PER_JOB / tasks.length;
  meter.assigned(membership.partitions);

  const toInput = (place: (typeof partitions)[number]) => ({
    ...place,
    feed: reader.open({ ...place, offset: positions.get(partitionKey(place))?.offset ?? 0 }),
    stopAt: ends && (ends.get(partitionKey(place))?.offset ?? 0),
  });
  return tasks.map(async ({ places: [first, ...others], commit }) => {
    const checkpoint = checkpointOf(positions.get(partitionKey(first)));
    const context: TaskContext = {
      inputs: [toInput(first), ...others.map(toInput)],
      state: checkpoint?.state,
      counts: checkpoint?.counts ?? NO_COUNTS,
      workerShare: partitions.length / partitionsOf(membership.topics).length,
      maxStepBytes: Math.min(Math.max(share, STEP_BYTES_PER_TASK.least), STEP_BYTES_PER_TASK.most),
      signal,
      checkLease() {
        if (!membership.holdsLease()) throw new Interrupted();
      },
    };
    const task = await persist(() => program.openTask(context), meter, signal);
    try {
      await runTask({ task, context, owner: program.plan.owner, commit, meter });
    } finally {
      task.close?.();
    }
  });
}

async function readPositions(
  { cluster, program, membership, positions }: Assignment,
  partitions: ReturnType<typeof partitionsOf>,
): Promise<Map<string, CommittedOffset>> {
  const commits = await fetchCommitted(cluster, membership.group, {
    requireStable: true,
    topics: program.plan.stages.flat(),
  });
  refuseStrangers(program.plan, commits, positions);
  const found = byPartition(commits);
  for (const place of partitions) {
    const commit = found.get(partitionKey(place));
    if (commit) refuseRecreatedTopic(commit, place.topicId);
  }

  const added = partitions.filter((place) => !found.has(partitionKey(place)));
  for (const start of await requireOffsets(cluster, added, "earliest")) {
    found.set(partitionKey(start), { ...start, metadata: "" });
  }
  return found;
}

/** Other processes may hold the rest of a bounded run, and may die and leave it to this one. */
async function waitForOthers(
  { cluster, membership, meter }: Assignment,
  ends: PartitionOffset[],
  signal: AbortSignal,
): Promise<boolean> {
  while (!signal.aborted) {
    const commits = byPartition(
      await persist(() => fetchCommitted(cluster, membership.group), meter, signal),
    );
    if (ends.every((end) => (commits.get(partitionKey(end))?.offset ?? 0) >= end.offset))
      return true;
    await sleep(END_POLL_MS, signal);
  }
  return false;
}
