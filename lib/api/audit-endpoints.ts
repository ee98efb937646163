import { z } from "zod";
import {
  AuditRange,
  RecordTraceQuery,
  Reload,
  ReloadPreview,
  RowKey,
  RowTraceQuery,
  Trace,
  VerifyLine,
  VerifyQuery,
} from "@/lib/schemas/audit";
import type { Endpoint } from "./endpoint";

export const auditEndpoints = {
  verifyJob: {
    method: "GET",
    path: "/api/jobs/{name}/verify",
    summary: "Reread a range and compare it with the table",
    query: VerifyQuery,
    reply: VerifyLine,
    streams: true,
  },
  traceRecord: {
    method: "GET",
    path: "/api/jobs/{name}/trace/record",
    summary: "From a record, or a row's origin, to its rows or the reason that it has none",
    query: RecordTraceQuery,
    reply: Trace,
  },
  traceRow: {
    method: "GET",
    path: "/api/jobs/{name}/trace/row",
    summary: "From a row's key to its record",
    query: RowTraceQuery,
    reply: Trace,
  },
  getRowKey: {
    method: "GET",
    path: "/api/jobs/{name}/trace/key",
    summary: "The columns by which a row is traced",
    reply: RowKey,
  },
  previewReload: {
    method: "GET",
    path: "/api/jobs/{name}/reloads/preview",
    summary: "What reloading a range would do",
    query: AuditRange,
    reply: ReloadPreview,
  },
  startReload: {
    method: "POST",
    path: "/api/jobs/{name}/reloads",
    summary: "Load a range again with the job's current spec",
    body: AuditRange,
    reply: Reload,
  },
  listReloads: {
    method: "GET",
    path: "/api/jobs/{name}/reloads",
    summary: "A job's last 20 reloads, newest first",
    reply: z.object({ reloads: z.array(Reload) }),
  },
} as const satisfies Record<string, Endpoint>;
