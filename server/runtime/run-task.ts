import { setImmediate } from "node:timers/promises";
import { addCounts, encodeCheckpoint } from "./checkpoint";
import type { Commit } from "./committer";
import type { JobMeter } from "./job-meter";
import { persist } from "./persist";
import type { Step, Task, TaskContext } from "./program";

const SLOW_STEP_MS = 10_000;

export interface TaskRun {
  task: Task;
  context: TaskContext;
  owner: string;
  commit: Commit;
  meter: JobMeter;
}

/** Applies and commits a task's steps until its input ends or its signal aborts. */
export async function runTask({ task, context, owner, commit, meter }: TaskRun): Promise<void> {
  const { signal, inputs } = context;
  let { counts, state } = context;

  const prepare = () => {
    // After a turn of the event loop, so that the current write is on its way first.
    const upcoming = setImmediate().then(() => persist(() => task.next(), meter, signal));
    upcoming.catch(() => {}); // Seen when it is awaited, unless the task has ended by then.
    return upcoming;
  };

  const complete = async (step: Step) => {
    const startedAt = performance.now();
    const outcome = await persist(() => applyWatched(step, meter), meter, signal);

    counts = addCounts(counts, { ...outcome.counts, deadLetters: outcome.deadLetters.length });
    state = step.state ?? state;
    const offsets = inputs.map(({ topic, partition, topicId }, index) => ({
      topic,
      partition,
      offset: step.offsets[index] ?? -1,
      metadata: encodeCheckpoint({ owner, topicId, ...(index === 0 && { counts, state }) }),
    }));
    await persist(() => commit(outcome, offsets), meter, signal);
    step.committed?.();
    meter.batchCommitted(outcome.counts.rows, step.preparedInMs + performance.now() - startedAt);
  };

  let upcoming = prepare();
  for (let step = await upcoming; step && !signal.aborted; step = await upcoming) {
    upcoming = prepare();
    await complete(step);
  }
}

/** A frozen destination gives no error for a long time, and the job should not look healthy. */
async function applyWatched(step: Step, meter: JobMeter) {
  const problem = `A write has had no answer for over ${SLOW_STEP_MS / 1000} s. Check the destination's health and locks.`;
  const timer = setTimeout(() => meter.setProblem(step, problem), SLOW_STEP_MS);
  try {
    return await step.apply();
  } finally {
    clearTimeout(timer);
    meter.clearProblem(step);
  }
}
