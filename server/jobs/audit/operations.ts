import type { AuditRange, RecordTraceQuery, VerifyQuery } from "@/lib/schemas/audit";
import type { JobContext } from "@/server/jobs/job-context";
import { openAudit } from "./audit";
import { planReload } from "./plan-reload";
import { continueReloads, listReloads, startReload } from "./start-reload";
import { traceRecord } from "./trace-record";
import { askedKeyOf, traceRow } from "./trace-row";
import { verifyJob } from "./verify-job";

/** Called once, as the console starts, which is when unfinished reloads go on. */
export function auditOperations(context: JobContext) {
  continueReloads(context);
  const open = (name: string) => openAudit(context, name);
  return {
    verify: (name: string, query: VerifyQuery, signal: AbortSignal) =>
      verifyJob(context, name, query, signal),
    traceRecord: async (name: string, query: RecordTraceQuery, signal: AbortSignal) =>
      traceRecord(await open(name), query, signal),
    traceRow: async (name: string, key: string, signal: AbortSignal) =>
      traceRow(await open(name), key, signal),
    rowKey: async (name: string) => ({
      columns: askedKeyOf(await open(name)).map(({ name, sqlType }) => ({ name, type: sqlType })),
    }),
    previewReload: async (name: string, range: AuditRange) =>
      (await planReload(await open(name), range)).preview,
    startReload: (name: string, range: AuditRange) => startReload(context, name, range),
    reloads: (name: string) => listReloads(context, name),
  };
}
