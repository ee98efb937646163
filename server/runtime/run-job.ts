import { groupOfJob } from "@/lib/schemas/job-spec";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { GroupMember } from "@/server/kafka/member";
import type { PartitionOffset } from "@/server/kafka/types";
import type { JobMeter } from "./job-meter";
import { removeDeadLocalMembers } from "./local-members";
import { Interrupted, persist } from "./persist";
import { assignTasks } from "./placement";
import { ensurePositions, type PositionOptions, partitionsOf, requireOffsets } from "./positions";
import type { Plan, Program } from "./program";
import { runAssignment } from "./run-assignment";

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
export async function runJob(run: JobRun): Promise<"complete" | "stopped"> {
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

async function runProgram(run: JobRun, program: Program): Promise<"complete" | "stopped"> {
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
