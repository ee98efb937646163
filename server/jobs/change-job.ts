import { WeirError } from "@/lib/errors";
import { changedKeys } from "@/lib/job-files/spec-diff";
import { groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import type { Job, JobEdit } from "@/lib/schemas/jobs";
import type { JobEvent } from "@/lib/schemas/timeline";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { deleteGroup } from "@/server/kafka/groups";
import { ensurePositions } from "@/server/runtime/positions";
import type { Change } from "@/server/store/job-store";
import { describeJob, tableOf } from "./describe-job";
import type { JobContext } from "./job-context";
import { waitUntilReleased } from "./wait-until-released";

export async function createJob(context: JobContext, wanted: JobSpec): Promise<Job> {
  const { store, timeline, cluster } = context;
  store.refuseTakenName(wanted.name);
  // Held back, because the job has no timeline until it is stored.
  const notes: Omit<JobEvent, "at">[] = [];
  const { spec, plan } = await prepareIngest(wanted, {
    cluster,
    database: context.database(),
    note: (event) => void notes.push(event),
  });
  // Here rather than in the worker, so that `latest` means the moment of this call.
  await ensurePositions(cluster, plan, {});
  store.add(spec, wanted);
  timeline.add(spec.name, { kind: "created", message: `Created, to write to \`${plan.owner}\`.` });
  for (const event of notes) timeline.add(spec.name, event);
  return announce(context, spec.name, "job created");
}

/** `how` completes "Revision 2: …" on the timeline. */
export async function editJob(
  context: JobContext,
  name: string,
  edit: JobEdit,
  { how, ...change }: Change & { how: string } = {
    cause: "edited",
    asked: edit.spec,
    how: "edited",
  },
): Promise<Job> {
  const { store, timeline, cluster } = context;
  // Now, because preparing can add columns; the store checks again as it writes.
  store.refuseStaleEdit(name, edit.revision);
  const before = store.get(name).spec;
  await refuseNewIdentity(context, before, edit.spec);
  const { spec } = await prepareIngest(
    edit.spec,
    { cluster, database: context.database(), note: (event) => timeline.add(name, event) },
    { adoptPositions: true },
  );
  store.replaceSpec(spec, edit.revision, change);
  const keys = changedKeys(before, spec).map((key) => `\`${key}\``);
  const what = keys.length > 0 ? `changing ${keys.join(", ")}` : "with no difference";
  timeline.add(name, {
    kind: "edited",
    message: `Revision ${edit.revision + 1}: ${how}, ${what}.`,
  });
  return announce(context, name, "job edited");
}

export async function refuseNewIdentity(
  context: JobContext,
  before: JobSpec,
  after: JobSpec,
): Promise<void> {
  const table = await tableOf(context, before);
  if (after.name === before.name && (await tableOf(context, after)) === table) return;
  throw new WeirError(
    "invalid",
    `A job's position belongs to its name and its table (${table}), so neither can change. Create a new job instead.`,
  );
}

export async function pauseJob(context: JobContext, name: string): Promise<Job> {
  if (context.store.pause(name))
    context.timeline.add(name, { kind: "paused", message: "Paused. New records wait in Kafka." });
  return announce(context, name, "job paused");
}

export async function resumeJob(context: JobContext, name: string): Promise<Job> {
  if (context.store.resume(name))
    context.timeline.add(name, { kind: "resumed", message: "Resumed from its position." });
  return announce(context, name, "job resumed");
}

/** If Kafka cannot drop the job's position, the job stays, paused. */
export async function deleteJob(context: JobContext, name: string): Promise<void> {
  const { store, board, cluster, log } = context;
  await pauseJob(context, name);
  await waitUntilReleased(context, name);
  await deleteGroup(cluster, groupOfJob(name));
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
