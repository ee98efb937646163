"use client";

import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { paths } from "./paths";

export function NotFoundPage() {
  return (
    <Page title="Not found">
      <EmptyState
        icon={SearchX}
        title="There is no page at this address"
        action={<ButtonLink href={paths.overview}>Go to the overview</ButtonLink>}
      />
    </Page>
  );
}
