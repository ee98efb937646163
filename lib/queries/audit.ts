import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { WeirError } from "@/lib/errors";
import type { AuditRangeInput, Finding, VerifyLine } from "@/lib/schemas/audit";
import { POLL_LIST_MS } from "./cadences";

const POLL_RELOAD_MS = 500;

/** These reread Kafka and the table, so they run when asked and not by themselves. */
const ONLY_WHEN_ASKED = { staleTime: Number.POSITIVE_INFINITY, gcTime: 0, retry: false };

/** What has arrived so far of one verification. */
export interface Verification {
  findings: Finding[];
  progress: Exclude<VerifyLine, Finding>;
}

export const verifyQuery = (name: string, range: AuditRangeInput) =>
  queryOptions({
    queryKey: ["verify", name, range],
    queryFn: async ({ client, queryKey, signal }) => {
      let findings: Finding[] = [];
      let latest: Verification | undefined;
      const input = { params: { name }, query: range, signal };
      for await (const lines of api.stream(endpoints.verifyJob, input)) {
        signal.throwIfAborted();
        for (const line of lines) {
          if (line.type === "finding") findings = [...findings, line];
          else latest = { findings, progress: line };
        }
        client.setQueryData(queryKey, latest);
      }
      if (!latest || latest.progress.type === "progress")
        throw new WeirError("unavailable", "The verification broke off. Verify again.");
      return latest;
    },
    structuralSharing: false,
    ...ONLY_WHEN_ASKED,
  });

export type TraceStart =
  { key: string } | { topic: string; partition: string; offset: string; generation?: string };

export const traceQuery = (name: string, query: TraceStart) =>
  queryOptions({
    queryKey: ["trace", name, query],
    queryFn: ({ signal }) =>
      "key" in query
        ? api.call(endpoints.traceRow, { params: { name }, query, signal })
        : api.call(endpoints.traceRecord, { params: { name }, query, signal }),
    ...ONLY_WHEN_ASKED,
  });

export const rowKeyQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name, "row-key"],
    queryFn: async ({ signal }) =>
      (await api.call(endpoints.getRowKey, { params: { name }, signal })).columns,
  });

export const reloadPreviewQuery = (name: string, query: AuditRangeInput) =>
  queryOptions({
    queryKey: ["reload-preview", name, query],
    queryFn: ({ signal }) => api.call(endpoints.previewReload, { params: { name }, query, signal }),
    ...ONLY_WHEN_ASKED,
  });

export const reloadsQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name, "reloads"],
    queryFn: async ({ signal }) =>
      (await api.call(endpoints.listReloads, { params: { name }, signal })).reloads,
    refetchInterval: ({ state }) =>
      state.data?.[0]?.endedAt === null ? POLL_RELOAD_MS : POLL_LIST_MS,
  });

export function useStartReload(name: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: AuditRangeInput) =>
      api.call(endpoints.startReload, { params: { name }, body }),
    onSuccess: () => client.invalidateQueries(reloadsQuery(name)),
  });
}
