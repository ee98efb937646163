import { z } from "zod";
import type { ApiClient } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { isWeirError, kindOf, messageOf, WeirError } from "@/lib/errors";
import { plural } from "@/lib/format/numbers";
import { diffSpecs } from "@/lib/job-files/spec-diff";
import { parseInput } from "@/lib/parse-input";
import type { JobPlan } from "@/lib/schemas/job-files";
import type { JobSpec } from "@/lib/schemas/job-spec";
import { type Invocation, say } from "./command";
import { reachConsole } from "./reach-console";
import { readJobFile } from "./read-job-file";
import { consoleUrlOf } from "./settings";

const RevisionFlag = z.coerce.number({ error: "Use a whole number" }).int().min(1).optional();

interface FileJob {
  file: string;
  spec: JobSpec;
}
type Planned = FileJob & { plan: JobPlan };

export async function apply({ settings, flags, operands, signal }: Invocation): Promise<void> {
  const seenRevision = parseInput(RevisionFlag, flags["if-revision"], "--if-revision");
  const jobs = await readJobs(operands);
  if (seenRevision !== undefined && jobs.length > 1)
    throw new WeirError("invalid", "--if-revision is for one job. Apply that one on its own.");

  const api = await reachConsole(consoleUrlOf(settings));
  const planned = await checkEach(jobs, async (job) => {
    const plan = await api.call(endpoints.planJob, { body: job.spec }).catch(blame(job));
    return { ...job, plan };
  });
  for (const job of planned) showPlan(job);

  const changes = planned.filter(({ plan }) => plan.action !== "none");
  if (changes.length === 0) return void say("Nothing to change.");
  for (const job of changes) refuseUnseenRevision(job, seenRevision);
  if (flags["dry-run"]) return void say(`Dry run: ${plural(changes.length, "job")} would change.`);
  for (const job of changes) {
    if (signal.aborted)
      throw new WeirError("conflict", "Stopped before the end. Apply again to continue.");
    say(await carryOut(api, job).catch(blame(job)));
  }
}

async function readJobs(files: string[]): Promise<FileJob[]> {
  const read = async (file: string) =>
    (await readJobFile(file, process.env)).map((spec) => ({ file, spec }));
  const jobs = (await checkEach([...new Set(files)], read)).flat();
  const fileOf = new Map<string, string>();
  for (const { file, spec } of jobs) {
    const other = fileOf.get(spec.name);
    if (other !== undefined) {
      throw new WeirError(
        "invalid",
        `The job "${spec.name}" is in ${other} and again in ${file}. Keep one, or rename the other.`,
      );
    }
    fileOf.set(spec.name, file);
  }
  return jobs;
}

/** Goes on past a failure, so that one run names every problem. */
async function checkEach<Item, Result>(
  items: Item[],
  check: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const problems: string[] = [];
  for (const item of items) {
    try {
      results.push(await check(item));
    } catch (error) {
      if (!isWeirError(error) || error.kind === "unavailable") throw error;
      problems.push(error.message);
    }
  }
  if (problems.length === 0) return results;
  throw new WeirError("invalid", [...problems, "Nothing was applied."].join("\n"));
}

const blame =
  ({ file, spec }: FileJob) =>
  (cause: unknown): never => {
    throw new WeirError(kindOf(cause), `"${spec.name}" in ${file}: ${messageOf(cause)}`, { cause });
  };

function showPlan({ file, plan: { action, current, spec } }: Planned): void {
  if (action === "none") return void say(`${spec.name}: no difference (${file})`);
  say(`${spec.name}: ${current ? `edit revision ${current.revision}` : "create"} (${file})`);
  if (current?.cause === "edited" || current?.cause === "rolled-back")
    say(
      `  Revision ${current.revision} was not made from a file; check that this keeps its changes.`,
    );
  const parts = diffSpecs(current?.spec ?? null, spec);
  say(
    `${parts.map((lines) => lines.map((line) => `  ${line[0]} ${line.slice(1)}`).join("\n")).join("\n    ...\n")}\n`,
  );
}

function refuseUnseenRevision(
  { spec, plan: { current } }: Planned,
  seen: number | undefined,
): void {
  if (seen === undefined || seen === current?.revision) return;
  const now = current ? `is now at ${current.revision}` : "no longer exists";
  throw new WeirError(
    "conflict",
    `The file is for revision ${seen} of "${spec.name}", but it ${now}. Check the difference above, and apply again.`,
  );
}

/** Each call fails as a conflict if the job is no longer as the plan showed it. */
async function carryOut(api: ApiClient, { spec, plan: { current } }: Planned): Promise<string> {
  const { name } = spec;
  if (!current) {
    await api.call(endpoints.createJob, { body: spec });
    return `${name}: created`;
  }
  const body = { spec, revision: current.revision };
  const { revision } = await api.call(endpoints.applyJob, { params: { name }, body });
  return `${name}: now at revision ${revision}`;
}
