import { QueryClient } from "@tanstack/react-query";

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // "always": Weir is often on this machine, which answers even when the browser is offline.
      // No retries: a failure shows at once, and the next poll or the reader tries again.
      queries: { networkMode: "always", retry: false, staleTime: 1_000 },
      mutations: { networkMode: "always" },
    },
  });
}
