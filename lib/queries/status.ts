import { queryOptions } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { POLL_LIST_MS } from "./cadences";

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: ({ signal }) => api.call(endpoints.status, { signal }),
  refetchInterval: POLL_LIST_MS,
});
