import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import type { SqlResult } from "@/lib/schemas/sql";
import { tablesQuery } from "./tables";

/** A statement that the user ran, with its first result. */
export interface SqlRun {
  sql: string;
  result: SqlResult;
  finishedAt: number;
}

export function useRunSql() {
  const client = useQueryClient();
  const request = useRef<AbortController | null>(null);
  // Kept apart from the mutation's data, so that it stays on screen during the next run.
  const [lastRun, setLastRun] = useState<SqlRun | null>(null);
  useEffect(() => () => request.current?.abort(), []);

  const mutation = useMutation({
    mutationFn: (sql: string) => {
      request.current = new AbortController();
      return api.call(endpoints.runSql, { body: { sql }, signal: request.current.signal });
    },
    onSuccess: (result, sql) => {
      setLastRun({ sql, result, finishedAt: Date.now() });
      if (!result.readOnly) void client.invalidateQueries(tablesQuery);
    },
    onError: () => setLastRun(null),
  });

  const wasCancelled = mutation.error?.name === "AbortError";
  return {
    lastRun,
    run: mutation.mutate,
    cancel: () => request.current?.abort(),
    isRunning: mutation.isPending,
    wasCancelled,
    error: wasCancelled ? null : mutation.error,
  };
}

/**
 * A run's result, repeated every `everyMs` while the tab is visible. A write is never repeated:
 * it is not asked for here, and `readOnly` makes the server refuse it.
 */
export const liveResultQuery = (run: SqlRun, everyMs: number | null) =>
  queryOptions({
    queryKey: ["sql", run.sql, run.finishedAt],
    queryFn: ({ signal }) =>
      api.call(endpoints.runSql, { body: { sql: run.sql, readOnly: true }, signal }),
    initialData: run.result,
    enabled: run.result.readOnly && everyMs !== null,
    refetchInterval: everyMs ?? false,
    gcTime: 0,
  });
