import { keepInferred } from "@/lib/job-files/keep-inferred";
import { changedKeys } from "@/lib/job-files/spec-diff";
import type { JobPlan } from "@/lib/schemas/job-files";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Job, JobEdit } from "@/lib/schemas/jobs";
import { previewJob } from "@/server/tables/preview-job";
import { editJob, refuseNewIdentity } from "./change-job";
import { describeJob } from "./describe-job";
import type { JobContext } from "./job-context";

/** What applying a file's job would do. It fails where the job's topics, table or transforms would. */
export async function planJob(context: JobContext, file: JobSpec): Promise<JobPlan> {
  const plan = compare(context, file.name, file);
  if (plan.action === "none") return plan;
  if (plan.current) await refuseNewIdentity(context, plan.current.spec, plan.spec);
  await previewJob(plan.spec, { cluster: context.cluster, database: context.database() });
  return plan;
}

/** A job that matches already is neither restarted nor given a revision. */
export async function applyJob(
  context: JobContext,
  name: string,
  { spec: file, revision }: JobEdit,
): Promise<Job> {
  context.store.refuseStaleEdit(name, revision);
  const { action, spec } = compare(context, name, file);
  if (action === "none") return describeJob(context, name);
  return editJob(
    context,
    name,
    { spec, revision },
    { cause: "applied", asked: file, how: "applied from a file" },
  );
}

function compare({ store }: JobContext, name: string, file: JobSpec): JobPlan {
  const [latest] = store.revisions(name, 1);
  if (!latest) return { action: "create", current: null, spec: file };
  const { asked, ...current } = latest;
  // This very document made the revision, so whatever differs is the console's own doing.
  const spec =
    changedKeys(asked, file).length === 0 ? current.spec : keepInferred(file, current.spec);
  return { action: changedKeys(current.spec, spec).length === 0 ? "none" : "edit", current, spec };
}
