"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { paths } from "@/components/shell/paths";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button, ButtonLink } from "@/components/ui/button";
import { CodeEditor } from "@/components/ui/editor/code-editor";
import { Form } from "@/components/ui/form";
import { Section, Toolbar } from "@/components/ui/page";
import { useEditJob } from "@/lib/queries/jobs";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import type { Job } from "@/lib/schemas/jobs";
import { AdvancedFields, StartFields } from "./job-settings";
import { readEditedSpec } from "./read-edited-spec";
import { useJob } from "./use-job";

export function EditTab() {
  const job = useJob();
  // The form keeps the revision that it was opened on, whatever later polls bring.
  const [opened, setOpened] = useState(job);
  return (
    <EditForm
      key={opened.revision}
      job={opened}
      onReload={job.revision > opened.revision ? () => setOpened(job) : undefined}
    />
  );
}

function EditForm({ job, onReload }: { job: Job; onReload?: () => void }) {
  const router = useRouter();
  const edit = useEditJob(job.name);
  const { data: tables = [] } = useQuery(tablesQuery);
  const [spec, setSpec] = useState(job.spec);
  // The document as typed. Null while it merely mirrors the form.
  const [typed, setTyped] = useState<{ text: string; problem: string | null } | null>(null);
  const problem = typed?.problem ?? null;
  const isSaving = edit.isPending || edit.isSuccess;

  const fields = {
    spec,
    onChange: (changed: typeof spec) => {
      setSpec(changed);
      setTyped(null);
    },
  };

  function type(text: string) {
    const read = readEditedSpec(text, job.spec);
    setTyped({ text, problem: "problem" in read ? read.problem : null });
    if ("spec" in read) setSpec(read.spec);
  }

  const save = () =>
    edit.mutate(
      { spec, revision: job.revision },
      { onSuccess: () => router.push(paths.job(job.name)) },
    );

  return (
    <Form onSubmit={save}>
      {onReload && !isSaving && (
        <Banner
          tone="warn"
          action={<Button onClick={onReload}>Discard my changes and reload</Button>}
        >
          This job has changed since you opened it, so saving would be refused.
        </Banner>
      )}
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Section title="Settings" note="The name and table cannot change.">
          <fieldset
            disabled={problem !== null}
            className="flex min-w-0 flex-col gap-4 rounded-lg border p-4"
          >
            <AdvancedFields
              {...fields}
              error={edit.error}
              isKeyless={findTable(tables, job.table)?.key.length === 0}
            />
            <div className="grid gap-4 sm:grid-cols-2">
              <StartFields {...fields} hint="Only where it has no position yet." />
            </div>
          </fieldset>
        </Section>
        <Section title="Document" note="The same spec, with every key.">
          <CodeEditor
            label="Job document"
            language="json"
            heightClass="min-h-72 max-h-[max(18rem,100dvh-19rem)]"
            value={typed?.text ?? JSON.stringify(spec, null, 2)}
            onChange={type}
          />
        </Section>
      </div>
      {problem && <Banner tone="bad">{problem}</Banner>}
      <ErrorBanner error={edit.error} />
      <Toolbar>
        <div className="flex gap-2">
          <Button type="submit" variant="primary" busy={isSaving} disabled={problem !== null}>
            Save changes
          </Button>
          <ButtonLink href={paths.job(job.name)}>Cancel</ButtonLink>
        </div>
        <p className="text-muted">The job continues from its position.</p>
      </Toolbar>
    </Form>
  );
}
