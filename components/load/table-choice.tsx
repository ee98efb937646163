import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { topColumnsOf } from "@/components/tables/top-columns";
import { Banner } from "@/components/ui/banner";
import { optionsOf, SelectField } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { Segmented } from "@/components/ui/toggles";
import { changeUrl } from "@/components/ui/use-url-state";
import { plural } from "@/lib/format/numbers";
import { tablesQuery } from "@/lib/queries/tables";
import type { TableSummary } from "@/lib/schemas/tables";
import type { SpecFields } from "./change-spec";
import { withoutMapping } from "./draft";
import { ExistingTable } from "./existing-table";
import { NewTable } from "./new-table";
import type { PreviewState } from "./use-preview";

const MODES = [
  { value: "new", label: "New table" },
  { value: "existing", label: "Existing table" },
] as const;

function describe(table: TableSummary): string {
  const { key } = table;
  const keyed = key.length > 0 ? `key (${key.join(", ")})` : "no key";
  return `${plural(topColumnsOf(table).length, "column")}, ${keyed}.`;
}

export function TableChoice({
  isNew,
  table,
  ...form
}: SpecFields & { isNew: boolean; table: TableSummary | undefined; state: PreviewState }) {
  const tables = useQuery(tablesQuery);
  const [createdName, setCreatedName] = useState<string | null>(null);

  function chooseExisting(name: string) {
    form.onChange(withoutMapping(form.spec));
    changeUrl({ table: name });
  }

  return (
    <>
      <Segmented
        label="Kind of table"
        options={MODES}
        value={isNew ? "new" : "existing"}
        onChange={(chosen) => changeUrl({ table: chosen === "new" ? null : "" })}
      />
      {/* Always mounted, so that edited DDL survives a look at the existing tables. */}
      <NewTable
        {...form}
        isActive={isNew}
        onUseExisting={chooseExisting}
        onCreated={(name) => {
          setCreatedName(name);
          changeUrl({ table: name });
        }}
      />
      {!isNew && (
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
              onChange={chooseExisting}
            />
          )}
        </QueryView>
      )}
      {table && table.name === createdName && <Banner tone="good">Created {table.name}.</Banner>}
      {table && <ExistingTable isJustCreated={table.name === createdName} {...form} />}
    </>
  );
}
