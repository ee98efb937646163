import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { paths } from "@/components/shell/paths";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button, ButtonLink } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { useDebounced } from "@/components/ui/use-debounced";
import { proposalQuery, useCreateTable } from "@/lib/queries/tables";
import type { TableProposal } from "@/lib/schemas/tables";
import { type DdlEdit, DdlEditor } from "./ddl-editor";
import { fieldsLeftOut } from "./fields-left-out";
import { KeyChoice } from "./key-choice";
import { ProposedColumns } from "./proposed-columns";

const TYPING_PAUSE_MS = 400;

export function NewTable({
  topic,
  isActive,
  onCreated,
  onUseExisting,
}: {
  topic: string;
  isActive: boolean;
  onCreated: (name: string, fieldsLeftOut: string[]) => void;
  onUseExisting: (name: string) => void;
}) {
  const creation = useCreateTable();
  // Null until typed in: the box then shows the name that the server derived.
  const [name, setName] = useState<string | null>(null);
  const [chosenKey, setChosenKey] = useState({ topic, columns: [] as string[] });
  const [edit, setEdit] = useState<DdlEdit | null>(null);

  const key = chosenKey.topic === topic ? chosenKey.columns : [];
  const settledName = useDebounced(name, TYPING_PAUSE_MS);
  const query = useQuery({
    ...proposalQuery({
      topic,
      table: settledName?.trim() || undefined,
      key: key.length > 0 ? key : undefined,
    }),
    enabled: isActive,
  });
  const isBehind = name !== settledName || query.isPlaceholderData;

  function create(proposal: TableProposal) {
    creation.mutate(edit?.text ?? proposal.ddl, {
      onSuccess: (table) => onCreated(table.name, fieldsLeftOut(proposal.columns, table)),
    });
  }

  if (!isActive) return null;
  return (
    <div className="flex flex-col gap-5">
      <TextField
        label="Table name"
        className="max-w-sm"
        value={name ?? query.data?.table ?? ""}
        onChange={(event) => setName(event.target.value)}
      />
      <QueryView query={query} subject="a proposal">
        {(proposal) => (
          <>
            {proposal.exists && (
              <Banner
                tone="warn"
                action={
                  <Button onClick={() => onUseExisting(proposal.table)}>Use that table</Button>
                }
              >
                The table {proposal.table} exists already. Choose another name, or load into it.
              </Banner>
            )}
            {proposal.sampled === 0 && (
              <Banner
                tone="info"
                action={<ButtonLink href={paths.produce(topic)}>Produce records</ButtonLink>}
              >
                The topic has no records to propose columns from. Produce a few, or add the columns
                to the DDL.
              </Banner>
            )}
            <ProposedColumns proposal={proposal} />
            <KeyChoice
              proposal={proposal}
              chosen={key}
              onChange={(columns) => setChosenKey({ topic, columns })}
            />
            <DdlEditor proposed={proposal.ddl} edit={edit} onEdit={setEdit} />
            <ErrorBanner error={creation.error} />
            <Button
              variant="primary"
              className="self-start"
              busy={creation.isPending || isBehind}
              onClick={() => create(proposal)}
            >
              Create table
            </Button>
          </>
        )}
      </QueryView>
    </div>
  );
}
