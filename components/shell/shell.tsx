"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { createQueryClient } from "@/lib/queries/query-client";
import { Sidebar } from "./sidebar";
import { StatusBanners } from "./status-banners";

export function Shell({ children }: { children: ReactNode }) {
  const [queryClient] = useState(createQueryClient);
  const pathname = usePathname();
  const main = useRef<HTMLElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each screen starts at its top
  useEffect(() => {
    main.current?.scrollTo(0, 0);
  }, [pathname]);

  return (
    <QueryClientProvider client={queryClient}>
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 rounded-md bg-raised px-3 py-1.5 not-focus:sr-only"
      >
        Skip to content
      </a>
      <div className="flex min-h-dvh flex-col md:h-dvh md:flex-row">
        <Sidebar />
        <div className="flex min-w-0 flex-1 flex-col md:py-2 md:pr-2">
          <StatusBanners />
          <main
            ref={main}
            id="content"
            className="relative flex-1 border-t bg-surface md:overflow-y-auto md:rounded-xl md:border md:shadow-xs"
          >
            {/* Screens that read the query string render only in the browser. */}
            <Suspense>{children}</Suspense>
          </main>
        </div>
      </div>
    </QueryClientProvider>
  );
}
