import { structuredPatch } from "diff";
import { stringify } from "yaml";
import type { JobSpec } from "@/lib/schemas/job-spec";

const CONTEXT_LINES = 3;

/** As YAML, in which one change is one line. */
const textOf = (spec: JobSpec | null) =>
  spec ? stringify(spec, { lineWidth: 0, aliasDuplicateObjects: false }) : "";

/** The changed parts of a spec, each a list of lines that begin with `+`, `-` or a space. */
export function diffSpecs(before: JobSpec | null, after: JobSpec): string[][] {
  const { hunks } = structuredPatch("", "", textOf(before), textOf(after), "", "", {
    context: CONTEXT_LINES,
  });
  return hunks.map(({ lines }) => lines);
}

/** The dotted keys at which two specs differ. A list counts as one value. */
export function changedKeys(before: unknown, after: unknown, path: string[] = []): string[] {
  if (!isMapping(before) || !isMapping(after)) return isSame(before, after) ? [] : [path.join(".")];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    changedKeys(before[key], after[key], [...path, key]),
  );
}

function isSame(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return before === after;
  return (
    before.length === after.length &&
    before.every((item, index) => changedKeys(item, after[index]).length === 0)
  );
}

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
