import { WeirError } from "@/lib/errors";
import { isMapping } from "@/lib/job-files/spec-diff";
import { substituteVariables, type Variables } from "@/lib/job-files/variables";
import { parseInput } from "@/lib/parse-input";
import { JobSpec } from "@/lib/schemas/job-spec";
import { readDocuments } from "./read-document";

const NUMBER_OR_SWITCH = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/;

/** The jobs in a file, each of whose documents is a job or a list of them. */
export async function readJobFile(path: string, variables: Variables): Promise<JobSpec[]> {
  const documents = (await readDocuments(path)).flat();
  if (documents.length === 0)
    throw new WeirError("invalid", `${path} holds no job. Write one in it, or leave it out.`);
  return documents.map((document, index) => {
    const what = `${documents.length > 1 ? `Job ${index + 1}` : "The job"} in ${path}`;
    const written = withoutSchemaKey(document);
    const job = substituteVariables(written, variables, what);
    convertVariables(job, written);
    return parseInput(JobSpec, job, what);
  });
}

function withoutSchemaKey(document: unknown): unknown {
  if (!isMapping(document)) return document;
  const { $schema, ...job } = document;
  return job;
}

/** A variable is text; where the spec wants a number or a switch, it is read as one. */
function convertVariables(job: unknown, written: unknown): void {
  for (const issue of JobSpec.safeParse(job).error?.issues ?? []) {
    if (issue.code !== "invalid_type" || !["number", "boolean"].includes(issue.expected)) continue;
    const text = valueAt(job, issue.path);
    const holder = valueAt(job, issue.path.slice(0, -1));
    const isVariable = typeof text === "string" && text !== valueAt(written, issue.path);
    if (isVariable && isMapping(holder) && NUMBER_OR_SWITCH.test(text))
      holder[String(issue.path.at(-1))] = JSON.parse(text);
  }
}

const valueAt = (root: unknown, path: PropertyKey[]) =>
  path.reduce(
    (value: unknown, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key],
    root,
  );
