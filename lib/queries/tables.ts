import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import type { ProposalRequest, TableSummary } from "@/lib/schemas/tables";
import { POLL_SLOW_MS } from "./cadences";

export const tablesQuery = queryOptions({
  queryKey: ["tables"],
  queryFn: async ({ signal }) => (await api.call(endpoints.listTables, { signal })).tables,
  refetchInterval: POLL_SLOW_MS,
});

/** Sampled once per request: a proposal must not change while it is being read. */
export const proposalQuery = (body: ProposalRequest) =>
  queryOptions({
    queryKey: ["table-proposal", body],
    queryFn: ({ signal }) => api.call(endpoints.proposeTable, { body, signal }),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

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
