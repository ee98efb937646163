import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { RunFields, StartFields } from "@/components/jobs/job-settings";
import { paths } from "@/components/shell/paths";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useCreateJob } from "@/lib/queries/jobs";
import { type SpecFields, withDestination } from "./change-spec";
import { withRunSettings } from "./draft";
import type { PreviewState } from "./use-preview";

export function LaunchForm({
  state: { preview, isCurrent },
  ...fields
}: SpecFields & { state: PreviewState }) {
  const { spec, onChange } = fields;
  const router = useRouter();
  const creation = useCreateJob();
  const isKeyless = preview?.key.key.length === 0;

  function launch() {
    if (!preview) return;
    const acceptDuplicates = isKeyless && spec.destination.acceptDuplicates;
    // The previewed spec, so that the job does what was shown and infers nothing anew.
    const job = withRunSettings(preview.spec, withDestination(spec, { acceptDuplicates }));
    creation.mutate(job, { onSuccess: ({ name }) => router.push(paths.job(name)) });
  }

  return (
    <Form onSubmit={launch} className="flex max-w-2xl flex-col gap-4">
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Job name"
          required
          value={spec.name}
          onChange={(event) => onChange({ ...spec, name: event.target.value })}
        />
        <StartFields {...fields} />
      </div>
      <Disclosure title="Advanced settings" open={isKeyless}>
        <RunFields {...fields} isKeyless={isKeyless} />
      </Disclosure>
      <ErrorBanner error={creation.error} />
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        className="self-start"
        disabled={!isCurrent}
        busy={creation.isPending || creation.isSuccess}
      >
        Launch
      </Button>
    </Form>
  );
}
