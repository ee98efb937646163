import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { parseInput } from "@/lib/parse-input";
import { JobSpec } from "@/lib/schemas/job-spec";
import type { TableSummary } from "@/lib/schemas/tables";
import { POLL_SLOW_MS } from "./cadences";

export const tablesQuery = queryOptions({
  queryKey: ["tables"],
  queryFn: async ({ signal }) => (await api.call(endpoints.listTables, { signal })).tables,
  refetchInterval: POLL_SLOW_MS,
});

const PREVIEWS = ["preview"];

/**
 * Takes `{ spec }` as JSON, or null for none. Sampled once per request: a preview must not change
 * while it is being read.
 */
export const previewQuery = (request: string | null) =>
  queryOptions({
    queryKey: [...PREVIEWS, request],
    queryFn: async ({ signal }) => {
      const body = parseInput(JobSpec, JSON.parse(request ?? "{}").spec, "The job");
      return api.call(endpoints.previewJob, { body, signal });
    },
    enabled: request !== null,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

export function useAlterTable() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (sql: string) => api.call(endpoints.runSql, { body: { sql } }),
    onSuccess: () =>
      Promise.all([
        client.invalidateQueries(tablesQuery),
        client.invalidateQueries({ queryKey: PREVIEWS }),
      ]),
  });
}

export function useCreateTable() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (ddl: string) => api.call(endpoints.createTable, { body: { ddl } }),
    onSuccess: (created) =>
      client.setQueryData(tablesQuery.queryKey, (tables = []) => [
        ...tables.filter((table) => table.name !== created.name),
        created,
      ]),
  });
}

const DEFAULT_SCHEMAS = ["doc", "public"];

/** The table that a job's spec names. A spec may leave out the database's default schema. */
export function findTable(tables: TableSummary[], name: string): TableSummary | undefined {
  return tables.find((table) => isTableNamed(table, name));
}

export function isTableNamed(table: TableSummary, name: string): boolean {
  return (
    table.name === name || DEFAULT_SCHEMAS.some((schema) => table.name === `${schema}.${name}`)
  );
}
