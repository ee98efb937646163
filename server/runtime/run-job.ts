import { isDeepStrictEqual } from "node:util";
import { kindOf } from "@/lib/errors";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { GroupMember } from "@/server/kafka/member";
import type { PartitionOffset } from "@/server/kafka/types";
import { abortWith, sleep, whenAborted } from "@/server/waiting";
import type { JobMeter } from "./job-meter";
import { removeDeadLocalMembers } from "./local-members";
import { Interrupted, persist } from "./persist";
import { assignTasks } from "./placement";
import { ensurePositions, type PositionOptions, partitionsOf, requireOffsets } from "./positions";
import type { Plan, Program } from "./program";
import { runAssignment } from "./run-assignment";

const TOPICS_CHECK_MS = 3000;

type Ending = "complete" | "stopped";

export interface JobRun extends PositionOptions {
  cluster: Cluster;
  open(): Promise<Program>;
  meter: JobMeter;
  /** Aborting it drains the job: steps in flight are finished and committed. */
  signal: AbortSignal;
  /** Stop at the offsets seen at the start. */
  toEnd?: boolean;
}

/** Runs this process's share of a job. A halt is thrown. */
export async function runJob(run: JobRun): Promise<Ending> {
  let program: Program | undefined;
  try {
    program = await persist(run.open, run.meter, run.signal);
    return await runProgram(run, program);
  } catch (error) {
    if (error instanceof Interrupted) return "stopped";
    throw error;
  } finally {
    await program?.close();
  }
}

async function runProgram(run: JobRun, program: Program): Promise<Ending> {
  if (!program.currentStages || run.toEnd) return runStages(run, program);

  // Each set of topics is a membership of its own.
  const haveChanged = async () => {
    const stages = await program.currentStages?.().catch(() => undefined);
    return stages !== undefined && !isDeepStrictEqual(stages, program.plan.stages) && stages;
  };
  while (!run.signal.aborted) {
    const round = abortWith(run.signal);
    const watch = async () => {
      while (!round.signal.aborted && !(await haveChanged()))
        await sleep(TOPICS_CHECK_MS, round.signal);
      round.abort();
    };
    void watch();
    try {
      if (program.plan.stages.length === 0) await whenAborted(round.signal);
      else await runStages({ ...run, signal: round.signal }, program);
    } catch (error) {
      // A matching topic that was deleted is no longer the job's.
      const isExplained =
        error instanceof Interrupted || (kindOf(error) === "not-found" && (await haveChanged()));
      if (!isExplained) throw error;
    } finally {
      round.abort();
    }
    program.plan.stages = (await haveChanged()) || program.plan.stages;
  }
  return "stopped";
}

async function runStages(run: JobRun, program: Program): Promise<Ending> {
  const { cluster, meter, signal } = run;
  const { plan } = program;
  const group = groupOfJob(plan.job);
  const ends = await persist(
    async () => {
      await removeDeadLocalMembers(cluster, group);
      await ensurePositions(cluster, plan, run);
      return run.toEnd ? currentEnds(cluster, plan) : undefined;
    },
    meter,
    signal,
  );

  const member = new GroupMember(cluster, {
    group,
    topics: plan.stages.flat(),
    assign: (memberIds, topics) => assignTasks(plan.stages, memberIds, topics),
  });
  try {
    while (!signal.aborted) {
      const membership = await persist(() => member.join(signal), meter, signal);
      if (
        await runAssignment({ cluster, program, membership, meter, signal, positions: run, ends })
      ) {
        await persist(async () => program.finish?.(), meter, signal);
        return "complete";
      }
    }
    return "stopped";
  } finally {
    await member.leave();
  }
}

async function currentEnds(cluster: Cluster, plan: Plan): Promise<PartitionOffset[]> {
  const partitions = partitionsOf(await describeTopics(cluster, plan.stages.flat()));
  const [starts, ends] = await Promise.all([
    requireOffsets(cluster, partitions, "earliest"),
    requireOffsets(cluster, partitions, "stable"),
  ]);
  // An empty partition may never get a commit to wait for.
  return ends.filter((end, index) => end.offset !== starts[index]?.offset);
}
