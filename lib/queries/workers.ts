import { queryOptions } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { POLL_LIVE_MS } from "./cadences";

export const workersQuery = queryOptions({
  queryKey: ["workers"],
  queryFn: async ({ signal }) => (await api.call(endpoints.listWorkers, { signal })).workers,
  refetchInterval: POLL_LIVE_MS,
});
