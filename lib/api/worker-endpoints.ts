import { z } from "zod";
import { Orders, Setup, WorkerReport, WorkerSummary } from "@/lib/schemas/workers";
import type { Endpoint } from "./endpoint";

export const workerEndpoints = {
  listWorkers: {
    method: "GET",
    path: "/api/workers",
    summary: "The workers, what each holds and when it was last heard",
    reply: z.object({ workers: z.array(WorkerSummary) }),
  },
  getSetup: {
    method: "GET",
    path: "/api/workers/setup",
    summary: "What a joining worker compares with its own connections",
    reply: Setup,
    forWorkers: true,
  },
  getOrders: {
    method: "GET",
    path: "/api/workers/orders",
    summary: "The jobs that workers should run; waits for a change",
    query: z.strictObject({ after: z.string().optional() }),
    reply: Orders,
    forWorkers: true,
  },
  reportWork: {
    method: "POST",
    path: "/api/workers/reports",
    summary: "A worker's state and metrics",
    body: WorkerReport,
    reply: z.object({}),
    forWorkers: true,
  },
} as const satisfies Record<string, Endpoint>;
