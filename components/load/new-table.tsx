import { useState } from "react";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { useCreateTable } from "@/lib/queries/tables";
import type { Preview } from "@/lib/schemas/preview";
import { fitToCreated } from "./change-columns";
import { type SpecFields, withDestination } from "./change-spec";
import { ColumnsEditor } from "./columns-editor";
import { type DdlEdit, DdlEditor } from "./ddl-editor";
import { lacksKeyToDeleteBy } from "./draft";
import { KeyChoice } from "./key-choice";
import { PreviewBar } from "./preview-bar";
import { SampleOutcome } from "./sample-outcome";
import { TimeFields } from "./time-fields";
import type { PreviewState } from "./use-preview";

export function NewTable({
  state,
  isActive,
  onCreated,
  onUseExisting,
  ...fields
}: SpecFields & {
  state: PreviewState;
  isActive: boolean;
  onCreated: (name: string) => void;
  onUseExisting: (name: string) => void;
}) {
  const { spec, onChange } = fields;
  const { preview, isCurrent, error } = state;
  const creation = useCreateTable();
  const [edit, setEdit] = useState<DdlEdit | null>(null);
  const lacksKey = lacksKeyToDeleteBy(spec);
  const ddl = preview?.ddl ?? null;

  function create({ columns }: Preview, proposed: string) {
    creation.mutate(edit?.text ?? proposed, {
      onSuccess: (table) => {
        onChange(fitToCreated(spec, columns, table));
        onCreated(table.name);
      },
    });
  }

  if (!isActive) return null;
  const createButton = preview && ddl !== null && (
    <Button
      variant="primary"
      busy={creation.isPending}
      disabled={!isCurrent || lacksKey}
      onClick={() => create(preview, ddl)}
    >
      Create table
    </Button>
  );

  return (
    <div className="flex flex-col gap-5">
      <TextField
        label="Table name"
        className="max-w-sm"
        value={spec.destination.table}
        onChange={(event) => onChange(withDestination(spec, { table: event.target.value }))}
      />
      {!preview && !error && <Skeleton />}
      {preview?.exists && isCurrent && (
        <Banner
          tone="warn"
          action={<Button onClick={() => onUseExisting(preview.table)}>Use that table</Button>}
        >
          The table {preview.table} exists already. Choose another name, or load into it.
        </Banner>
      )}
      {preview && ddl !== null && (
        <>
          <SampleOutcome preview={preview} onSampleAgain={state.sampleAgain} />
          <Section title="Columns" note="Rename them, change their types, or leave fields out.">
            <ColumnsEditor preview={preview} {...fields} />
          </Section>
          <TimeFields preview={preview} {...fields} />
          <KeyChoice preview={preview} {...fields} />
          <DdlEditor proposed={ddl} edit={edit} onEdit={setEdit} />
        </>
      )}
      {(createButton || error) && (
        <PreviewBar state={state} action={createButton}>
          {lacksKey && (
            <Banner tone="warn">
              A tombstone deletes by key. Add a field from the record's key, and choose its column
              under Key.
            </Banner>
          )}
          <ErrorBanner error={creation.error} />
        </PreviewBar>
      )}
    </div>
  );
}
