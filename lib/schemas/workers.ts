import { z } from "zod";
import { JobSpec } from "./job-spec";
import { JobEvent } from "./timeline";

export const SavedPosition = z.object({
  topic: z.string(),
  partition: z.int(),
  offset: z.int(),
  metadata: z.string(),
});
export type SavedPosition = z.infer<typeof SavedPosition>;

export const Orders = z
  .object({
    version: z.string().describe("Send it back as `after` to wait for the next change."),
    jobs: z.array(
      z.object({
        runId: z.string().describe("Changes when the job must start again."),
        spec: JobSpec,
        savedPositions: z.array(SavedPosition).describe("For when Kafka has forgotten the group."),
      }),
    ),
  })
  .meta({ id: "Orders" });
export type Orders = z.infer<typeof Orders>;
export type Order = Orders["jobs"][number];

export const SecondOfWork = z.object({
  second: z.int().describe("Since 1970."),
  rows: z.number(),
  latency: z.record(z.string(), z.number()),
});
export type SecondOfWork = z.infer<typeof SecondOfWork>;

export const JobReport = z.object({
  name: z.string(),
  runId: z.string(),
  state: z.enum(["starting", "running", "waiting", "halted"]),
  reason: z.string().nullable(),
  partitions: z.array(z.object({ topic: z.string(), partition: z.int() })),
  work: z.array(SecondOfWork).describe("Since the last report."),
  events: z.array(JobEvent).describe("Since the last report."),
  lastWriteAt: z.number().nullable(),
});
export type JobReport = z.infer<typeof JobReport>;

export const WorkerReport = z
  .object({ worker: z.string(), jobs: z.array(JobReport) })
  .meta({ id: "WorkerReport" });
export type WorkerReport = z.infer<typeof WorkerReport>;
