import type { z } from "zod";
import { WeirError } from "./errors";

const MAX_ISSUES_SHOWN = 3;

/** Validates what a user sent. `what` opens the message, as in "The job is not valid". */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  what: string,
): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, MAX_ISSUES_SHOWN).map(describeIssue);
  throw new WeirError("invalid", `${what} is not valid: ${issues.join("; ")}.`);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const place = (path: PropertyKey[]) => `\`${path.join(".")}\``;
  if (issue.code === "unrecognized_keys") {
    const keys = issue.keys.map((key) => place([...issue.path, key]));
    return `${keys.join(", ")} is not a known key, so check its spelling or remove it`;
  }
  if (issue.input === undefined && issue.path.length > 0)
    return `${place(issue.path)} is missing, so add it`;
  const problem = issue.message.replace(/^Invalid (input|option): /, "");
  const lowered = problem.charAt(0).toLowerCase() + problem.slice(1);
  return issue.path.length > 0 ? `at ${place(issue.path)}, ${lowered}` : lowered;
}
