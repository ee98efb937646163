import { WeirError } from "@/lib/errors";
import { groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import type { Job } from "@/lib/schemas/jobs";
import { displayName } from "@/server/database/table";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { deleteGroup, describeGroup } from "@/server/kafka/groups";
import { removeDeadLocalMembers } from "@/server/runtime/local-members";
import { ensurePositions } from "@/server/runtime/positions";
import { DRAIN_MS } from "@/server/runtime/run-assignment";
import { sleep } from "@/server/waiting";
import { describeJob } from "./describe-job";
import type { JobContext } from "./job-context";

export async function createJob(context: JobContext, wanted: JobSpec): Promise<Job> {
  const { store, cluster, log } = context;
  store.refuseTakenName(wanted.name);
  const { spec, plan } = await prepareIngest(wanted, {
    cluster,
    database: context.database(),
    log,
  });
  // Here rather than in the worker, so that `latest` means the moment of this call.
  await ensurePositions(cluster, plan, {});
  store.add(spec);
  return announce(context, spec.name, "job created");
}

export async function editJob(
  context: JobContext,
  name: string,
  edit: { spec: JobSpec; revision: number },
): Promise<Job> {
  const { store, cluster, log } = context;
  const database = context.database();
  const tableOf = async (spec: JobSpec) =>
    displayName(await database.resolve(spec.destination.table));
  const table = await tableOf(store.get(name).spec);
  if (edit.spec.name !== name || (await tableOf(edit.spec)) !== table) {
    throw new WeirError(
      "invalid",
      `A job's position belongs to its name and its table (${table}), so neither can change. Create a new job instead.`,
    );
  }
  const { spec } = await prepareIngest(
    edit.spec,
    { cluster, database, log },
    { adoptPositions: true },
  );
  store.replaceSpec(spec, edit.revision);
  return announce(context, name, "job edited");
}

export async function pauseJob(context: JobContext, name: string): Promise<Job> {
  context.store.pause(name);
  return announce(context, name, "job paused");
}

export async function resumeJob(context: JobContext, name: string): Promise<Job> {
  context.store.resume(name);
  return announce(context, name, "job resumed");
}

/** If Kafka cannot drop the job's position, the job stays, paused. */
export async function deleteJob(context: JobContext, name: string): Promise<void> {
  const { store, board, cluster, log } = context;
  const group = groupOfJob(name);
  await pauseJob(context, name);

  const isHeld = async () => {
    await removeDeadLocalMembers(cluster, group);
    return (
      board.reportsOn(name).length > 0 || (await describeGroup(cluster, group)).members.length > 0
    );
  };
  const deadline = performance.now() + DRAIN_MS + 5000;
  while ((await isHeld()) && performance.now() < deadline) await sleep(50);

  await deleteGroup(cluster, group);
  store.remove(name);
  board.forgetJob(name);
  board.announceChange();
  log.info({ job: name }, "job deleted");
}

async function announce(context: JobContext, name: string, event: string): Promise<Job> {
  context.board.announceChange();
  const job = await describeJob(context, name);
  context.log.info({ job: name, revision: job.revision }, event);
  return job;
}
