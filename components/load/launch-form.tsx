import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { AdvancedFields, StartFields } from "@/components/jobs/job-settings";
import { paths } from "@/components/shell/paths";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useCreateJob } from "@/lib/queries/jobs";
import { JobSpec } from "@/lib/schemas/job-spec";
import type { TableSummary } from "@/lib/schemas/tables";

/** The schema's defaults. The names here only let it parse, and are replaced. */
const DEFAULTS = JobSpec.parse({
  name: "job",
  source: { topics: ["topic"] },
  destination: { type: "table", table: "table" },
});

/** A job's name is shorter than a topic's, and cannot start with punctuation. */
const jobNameFor = (topic: string) => topic.replace(/^[._-]+/, "").slice(0, 100);

export function LaunchForm({
  topic,
  table,
  ignore,
}: {
  topic: string;
  table: TableSummary;
  ignore: string[];
}) {
  const router = useRouter();
  const creation = useCreateJob();
  const [draft, setDraft] = useState({ ...DEFAULTS, name: jobNameFor(topic) });
  const isKeyless = table.key.length === 0;

  function launch() {
    const spec: JobSpec = {
      ...draft,
      source: { ...draft.source, topics: [topic] },
      destination: {
        ...draft.destination,
        table: table.name,
        ignore: ignore.length > 0 ? ignore : undefined,
        acceptDuplicates: isKeyless && draft.destination.acceptDuplicates,
      },
    };
    creation.mutate(spec, { onSuccess: (job) => router.push(paths.job(job.name)) });
  }

  return (
    <Form onSubmit={launch} className="flex max-w-2xl flex-col gap-4">
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Job name"
          required
          value={draft.name}
          onChange={(event) => setDraft({ ...draft, name: event.target.value })}
        />
        <StartFields spec={draft} onChange={setDraft} />
      </div>
      <Disclosure title="Advanced settings" open={isKeyless}>
        <AdvancedFields spec={draft} onChange={setDraft} isKeyless={isKeyless} />
      </Disclosure>
      <ErrorBanner error={creation.error} />
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        className="self-start"
        busy={creation.isPending || creation.isSuccess}
      >
        Launch
      </Button>
    </Form>
  );
}
