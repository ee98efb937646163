import { WeirError } from "@/lib/errors";
import type { Revision, RollBack } from "@/lib/schemas/job-files";
import type { Job } from "@/lib/schemas/jobs";
import { editJob } from "./change-job";
import type { JobContext } from "./job-context";

export function listRevisions({ store }: JobContext, name: string): Revision[] {
  return store.revisions(store.get(name).spec.name).map(({ asked, ...revision }) => revision);
}

/** History only grows: the earlier spec becomes a new revision, checked like any edit. */
export async function rollBackJob(
  context: JobContext,
  name: string,
  { to, revision }: RollBack,
): Promise<Job> {
  const spec = listRevisions(context, name).find((kept) => kept.revision === to)?.spec;
  if (!spec) {
    throw new WeirError(
      "not-found",
      `Revision ${to} of "${name}" is not kept. Choose one from its list of revisions.`,
    );
  }
  const how = `rolled back to revision ${to}`;
  return editJob(context, name, { spec, revision }, { cause: "rolled-back", asked: spec, how });
}
