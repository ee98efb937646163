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
        missingFields: z.array(z.string()).describe("Flagged so far, so that a return is noticed."),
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
  .object({
    worker: z.string(),
    startedAt: z.number(),
    sequence: z.int().describe("Rises with each report, so that one sent twice counts once."),
    jobs: z.array(JobReport),
    ended: z.array(JobReport).describe("The last reports of runs that it no longer has."),
    isLeaving: z.boolean(),
  })
  .meta({ id: "WorkerReport" });
export type WorkerReport = z.infer<typeof WorkerReport>;

export const Setup = z
  .object({
    version: z.string(),
    kafkaClusterId: z.string().nullable(),
    database: z.object({ product: z.string(), defaultSchema: z.string() }),
  })
  .describe("What a worker must have in common with its console. It holds no secret.")
  .meta({ id: "Setup" });
export type Setup = z.infer<typeof Setup>;

export const WorkerSummary = z
  .object({
    id: z.string().describe("`weir@machine:pid`, which is also its Kafka client id."),
    isLocal: z.boolean().describe("Started by the console, not by `weir worker`."),
    isSilent: z.boolean().describe("Not heard lately; `jobs` is then what it last held."),
    startedAt: z.number(),
    heardAt: z.number(),
    jobs: z.array(JobReport.pick({ name: true, state: true, reason: true, partitions: true })),
  })
  .meta({ id: "WorkerSummary" });
export type WorkerSummary = z.infer<typeof WorkerSummary>;
