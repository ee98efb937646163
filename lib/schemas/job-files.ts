import { z } from "zod";
import { JobSpec } from "./job-spec";

export const FileFormat = z.enum(["json", "yaml"]);
export type FileFormat = z.infer<typeof FileFormat>;

export const Revision = z
  .object({
    revision: z.int(),
    at: z.number().nullable().describe("Null for one made before revisions were kept."),
    cause: z.enum(["created", "edited", "applied", "rolled-back"]),
    spec: JobSpec,
  })
  .meta({ id: "Revision" });
export type Revision = z.infer<typeof Revision>;

export const RollBack = z.strictObject({
  to: z.int().describe("The revision whose spec becomes the next."),
  revision: z.int().describe("The job's revision as the caller saw it. A stale one is a conflict."),
});
export type RollBack = z.infer<typeof RollBack>;

export const JobPlan = z
  .object({
    action: z.enum(["create", "edit", "none"]),
    current: Revision.nullable().describe("Null when there is no job of that name."),
    spec: JobSpec.describe("The file's spec, with what the console inferred and it leaves out."),
  })
  .meta({ id: "JobPlan" });
export type JobPlan = z.infer<typeof JobPlan>;
