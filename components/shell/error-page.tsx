import { CircleAlert, RefreshCw } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export function ErrorPage({ error }: { error: Error }) {
  return (
    <Page title="Error">
      <EmptyState
        icon={CircleAlert}
        title="This page failed. Your jobs are not affected."
        action={
          <Button icon={RefreshCw} onClick={() => window.location.reload()}>
            Reload
          </Button>
        }
      >
        {error.message}
      </EmptyState>
    </Page>
  );
}
