import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { Banner } from "@/components/ui/banner";
import { optionsOf, SelectField } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { Segmented } from "@/components/ui/toggles";
import { changeUrl } from "@/components/ui/use-url-state";
import { plural } from "@/lib/format/numbers";
import { tablesQuery } from "@/lib/queries/tables";
import type { TableSummary } from "@/lib/schemas/tables";
import { NewTable } from "./new-table";

const MODES = [
  { value: "new", label: "New table" },
  { value: "existing", label: "Existing table" },
] as const;

const chooseTable = (table: string | null, ignore: string[] = []) => changeUrl({ table, ignore });

function describe({ columns, key }: TableSummary): string {
  const keyed = key.length > 0 ? `key (${key.join(", ")})` : "no key";
  return `${plural(columns.length, "column")}, ${keyed}.`;
}

export function TableChoice({ topic, table }: { topic: string; table: TableSummary | undefined }) {
  const search = useSearchParams();
  const tables = useQuery(tablesQuery);
  const [createdName, setCreatedName] = useState<string | null>(null);
  // An empty `table` parameter means "an existing one, not chosen yet".
  const mode = search.has("table") ? "existing" : "new";
  const ignored = search.getAll("ignore");

  return (
    <>
      <Segmented
        label="Kind of table"
        options={MODES}
        value={mode}
        onChange={(chosen) => chooseTable(chosen === "new" ? null : "")}
      />
      {/* Always mounted, so that edited DDL survives a look at the existing tables. */}
      <NewTable
        topic={topic}
        isActive={mode === "new"}
        onUseExisting={chooseTable}
        onCreated={(name, fieldsLeftOut) => {
          setCreatedName(name);
          chooseTable(name, fieldsLeftOut);
        }}
      />
      {mode === "existing" && (
        <QueryView query={tables} subject="the tables">
          {(list) => (
            <SelectField
              label="Table"
              className="max-w-sm"
              hint={table && describe(table)}
              options={[
                { value: "", label: list.length > 0 ? "Choose…" : "No tables yet" },
                ...optionsOf(list.map(({ name }) => name)),
              ]}
              value={table?.name ?? ""}
              onChange={chooseTable}
            />
          )}
        </QueryView>
      )}
      {table && table.name === createdName && <Banner tone="good">Created {table.name}.</Banner>}
      {table && ignored.length > 0 && (
        <Banner tone="info">
          The table has no column for <span className="code">{ignored.join(", ")}</span>, so the job
          will leave {ignored.length === 1 ? "that field" : "those fields"} out.
        </Banner>
      )}
    </>
  );
}
