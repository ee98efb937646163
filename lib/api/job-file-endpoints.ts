import { z } from "zod";
import { FileFormat, JobPlan, Revision, RollBack } from "@/lib/schemas/job-files";
import { JobSpec } from "@/lib/schemas/job-spec";
import { Job, JobEdit } from "@/lib/schemas/jobs";
import type { Endpoint } from "./endpoint";

export const jobFileEndpoints = {
  exportJob: {
    method: "GET",
    path: "/api/jobs/{name}/export",
    summary: "A job as a file that applies back with no difference",
    query: z.strictObject({ format: FileFormat.default("json") }),
    reply: JobSpec,
    downloads: ["application/json", "application/yaml"],
  },
  listRevisions: {
    method: "GET",
    path: "/api/jobs/{name}/revisions",
    summary: "A job's newest 100 revisions, newest first",
    reply: z.object({ revisions: z.array(Revision) }),
  },
  rollBackJob: {
    method: "POST",
    path: "/api/jobs/{name}/roll-back",
    summary: "Make an earlier revision's spec the next revision",
    body: RollBack,
    reply: Job,
  },
  planJob: {
    method: "POST",
    path: "/api/job-plans",
    summary: "Check a file's job and say what applying it would do; changes nothing",
    body: JobSpec,
    reply: JobPlan,
  },
  applyJob: {
    method: "POST",
    path: "/api/jobs/{name}/apply",
    summary: "Make a job match a file's spec, keeping what was inferred",
    body: JobEdit,
    reply: Job,
  },
  getJobSchema: {
    method: "GET",
    path: "/api/job-schema.json",
    summary: "The JSON Schema of a job file, for editors",
    reply: z.record(z.string(), z.unknown()),
  },
} as const satisfies Record<string, Endpoint>;
