"use client";

import { useQuery } from "@tanstack/react-query";
import { Server } from "lucide-react";
import { CodeBlock } from "@/components/ui/code-block";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { Sentence } from "@/components/ui/sentence";
import { workersQuery } from "@/lib/queries/workers";
import { WorkerGrid } from "./worker-grid";

const JOIN_COMMAND = `export WEIR_KAFKA_BROKERS=… WEIR_DATABASE_URL=… WEIR_WORKER_TOKEN=…
weir worker --console http://HOST:PORT`;

export function WorkersPage() {
  const query = useQuery(workersQuery);
  return (
    <Page title="Workers">
      <QueryView query={query} subject="the workers">
        {(workers) => (
          <>
            {workers.length > 0 ? (
              <WorkerGrid workers={workers} />
            ) : (
              <EmptyState icon={Server} title="No worker has been heard">
                Jobs wait until one joins.
              </EmptyState>
            )}
            <HowToJoin />
          </>
        )}
      </QueryView>
    </Page>
  );
}

function HowToJoin() {
  return (
    <div className="mt-2 max-w-2xl">
      <Section title="Add a worker" note="Kafka divides each job's partitions among all workers.">
        <CodeBlock text={JOIN_COMMAND} />
        <p className="text-muted">
          <Sentence text="The token is this console's `WEIR_WORKER_TOKEN`, or else the file `worker-token` in its data folder. For a worker on another machine, start the console with a `WEIR_HOST` that it can reach." />
        </p>
      </Section>
    </div>
  );
}
