"use client";

import { useQuery } from "@tanstack/react-query";
import { Table2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterInput, matchesFilter } from "@/components/ui/filter-input";
import { Page, Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { useUrlText } from "@/components/ui/use-url-state";
import { formatCount, plural, UNKNOWN } from "@/lib/format/numbers";
import { jobsQuery } from "@/lib/queries/jobs";
import { tablesQuery } from "@/lib/queries/tables";
import type { Job } from "@/lib/schemas/jobs";
import type { TableSummary } from "@/lib/schemas/tables";
import { jobsFeeding } from "./jobs-feeding";
import { starterPath } from "./starter-query";

const columnsWith = (jobs: Job[] | undefined): GridColumn<TableSummary>[] => [
  {
    header: "Table",
    width: 220,
    grows: true,
    code: true,
    cell: ({ name }) => (
      <Link href={paths.table(name)} prefetch={false} className="link">
        {name}
      </Link>
    ),
  },
  {
    header: "Columns",
    minor: true,
    width: 90,
    numeric: true,
    cell: (table) => table.columns.length,
  },
  {
    header: "Key",
    minor: true,
    width: 220,
    grows: true,
    code: true,
    cell: ({ key }) => <span className="text-muted">{key.join(", ") || "none"}</span>,
  },
  {
    header: "Fed by",
    minor: true,
    width: 220,
    code: true,
    cell: (table) => (jobs ? <JobLinks jobs={jobsFeeding(table, jobs)} /> : UNKNOWN),
  },
  {
    header: "",
    width: 72,
    cell: (table) => (
      <Link href={starterPath(table, jobs)} prefetch={false} className="link text-accent">
        Query
      </Link>
    ),
  },
];

function JobLinks({ jobs }: { jobs: Job[] }) {
  if (jobs.length === 0) return <span className="text-muted">no job</span>;
  return jobs.map(({ name }) => (
    <Link key={name} href={paths.job(name)} prefetch={false} className="link mr-3">
      {name}
    </Link>
  ));
}

export function TablesPage() {
  const tables = useQuery(tablesQuery);
  return (
    <Page title="Tables">
      <QueryView query={tables} subject="the tables">
        {(list) => (list.length > 0 ? <TableList tables={list} /> : <NoTables />)}
      </QueryView>
    </Page>
  );
}

function TableList({ tables }: { tables: TableSummary[] }) {
  const router = useRouter();
  const { data: jobs } = useQuery(jobsQuery);
  const [filter, setFilter] = useUrlText("filter");
  const matching = tables.filter((table) => matchesFilter(filter, table.name));
  return (
    <>
      <Toolbar>
        <FilterInput label="Filter tables" value={filter} onChange={setFilter} />
      </Toolbar>
      <DataGrid
        label="Tables"
        columns={columnsWith(jobs)}
        rows={matching}
        onOpen={(table) => router.push(paths.table(table.name))}
        footer={filter && `${formatCount(matching.length)} of ${plural(tables.length, "table")}`}
      />
    </>
  );
}

function NoTables() {
  return (
    <EmptyState
      icon={Table2}
      title="No tables yet"
      action={
        <>
          <ButtonLink variant="primary" href={paths.newJob}>
            Load a topic
          </ButtonLink>
          <ButtonLink href={paths.sql}>Write SQL</ButtonLink>
        </>
      }
    >
      Weir proposes a table from a topic's records, or you can write the DDL yourself.
    </EmptyState>
  );
}
