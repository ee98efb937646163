import { messageOf } from "@/lib/errors";
import { JobSpec } from "@/lib/schemas/job-spec";

/** Reads the typed document of a job that exists, or says what is wrong with it. */
export function readEditedSpec(
  text: string,
  original: JobSpec,
): { spec: JobSpec } | { problem: string } {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    return { problem: `This is not JSON: ${messageOf(error)}.` };
  }

  const { data: spec, error } = JobSpec.safeParse(document);
  if (!spec) {
    const problems = error.issues.map(({ path, message }) =>
      path.length > 0 ? `${path.join(".")}: ${message}` : message,
    );
    return { problem: problems.join("\n") };
  }
  if (spec.name !== original.name || spec.destination.table !== original.destination.table) {
    return { problem: "A job's name and table cannot change. Create another job instead." };
  }
  return { spec };
}
