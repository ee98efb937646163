"use client";

import { useQuery } from "@tanstack/react-query";
import { SearchX, Workflow } from "lucide-react";
import { JobGrid } from "@/components/jobs/job-grid";
import { paths } from "@/components/shell/paths";
import { useRouteName } from "@/components/shell/use-route-name";
import { ButtonLink } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { jobsQuery } from "@/lib/queries/jobs";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import type { TableSummary } from "@/lib/schemas/tables";
import { ColumnName } from "./column-name";
import { jobsFeeding } from "./jobs-feeding";
import { QueryTableLink } from "./query-table-link";

export function TablePage() {
  const name = useRouteName();
  const tables = useQuery(tablesQuery);
  const table = findTable(tables.data ?? [], name);
  return (
    <Page
      title={table?.name ?? name}
      parent={{ label: "Tables", href: paths.tables }}
      actions={table && <QueryTableLink tableName={table.name} />}
    >
      <QueryView query={tables} subject="the table">
        {() =>
          table ? (
            <>
              <Columns table={table} />
              <FeedingJobs table={table} />
            </>
          ) : (
            <EmptyState
              icon={SearchX}
              title="Not found"
              action={<ButtonLink href={paths.tables}>See all tables</ButtonLink>}
            >
              The database has no table {name} that Weir's login can see.
            </EmptyState>
          )
        }
      </QueryView>
    </Page>
  );
}

function Columns({ table: { columns: rows, key } }: { table: TableSummary }) {
  const columns: GridColumn<(typeof rows)[number]>[] = [
    {
      header: "Column",
      width: 240,
      code: true,
      cell: ({ name }) => <ColumnName name={name} isKey={key.includes(name)} />,
    },
    { header: "Type", width: 240, code: true, cell: (column) => column.type },
    {
      header: "Nulls",
      width: 120,
      grows: true,
      cell: ({ nullable }) => (
        <span className="text-muted">{nullable ? "Allowed" : "Not allowed"}</span>
      ),
    },
  ];
  return (
    <Section title="Columns" note={key.length > 0 ? `Key: ${key.join(", ")}` : "No key"}>
      <DataGrid label="Columns" columns={columns} rows={rows} />
    </Section>
  );
}

function FeedingJobs({ table }: { table: TableSummary }) {
  const query = useQuery(jobsQuery);
  const jobs = jobsFeeding(table, query.data ?? []);
  return (
    <Section title="Fed by">
      <QueryView query={query} subject="the jobs">
        {() =>
          jobs.length > 0 ? (
            <JobGrid jobs={jobs} />
          ) : (
            <EmptyState
              icon={Workflow}
              title="No job feeds this table"
              action={
                <ButtonLink href={paths.loadTable(table.name)}>Load a topic into it</ButtonLink>
              }
            />
          )
        }
      </QueryView>
    </Section>
  );
}
