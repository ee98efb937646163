"use client";

import { useQuery } from "@tanstack/react-query";
import { Play, Square, SquareTerminal } from "lucide-react";
import { useMemo } from "react";
import { starterQuery } from "@/components/tables/starter-query";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { CodeEditor } from "@/components/ui/editor/code-editor";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { changeUrl, useUrlText } from "@/components/ui/use-url-state";
import { jobsQuery } from "@/lib/queries/jobs";
import { useRunSql } from "@/lib/queries/sql";
import { statusQuery } from "@/lib/queries/status";
import { tablesQuery } from "@/lib/queries/tables";
import type { TableSummary } from "@/lib/schemas/tables";
import { ResultPanel } from "./result-panel";

const MOST_TABLES_OFFERED = 4;

function useCatalogue() {
  const { data: tables } = useQuery(tablesQuery);
  const product = useQuery(statusQuery).data?.database.product;
  return useMemo(
    () => ({
      defaultSchema: product === "PostgreSQL" ? "public" : "doc",
      tables: Object.fromEntries(
        (tables ?? []).map(({ name, columns }) => [name, columns.map((column) => column.name)]),
      ),
    }),
    [tables, product],
  );
}

/** The statement lives in the URL, but only the user runs it: a link never does. */
export function SqlPage() {
  const [sql, setSql] = useUrlText("sql");
  const catalogue = useCatalogue();
  const { lastRun, run, cancel, isRunning, wasCancelled, error } = useRunSql();
  const canRun = sql.trim() !== "" && !isRunning;
  const isBlank = !lastRun && !error && !wasCancelled;

  const actions = (
    <>
      {isRunning && (
        <Button icon={Square} onClick={cancel}>
          Cancel
        </Button>
      )}
      <Button
        variant="primary"
        icon={Play}
        busy={isRunning}
        disabled={!canRun}
        onClick={() => run(sql)}
      >
        Run
      </Button>
    </>
  );

  return (
    <Page title="SQL" actions={actions}>
      <CodeEditor
        label="SQL statement"
        language="sql"
        example="One statement. Ctrl+Enter or ⌘+Enter runs it."
        catalogue={catalogue}
        value={sql}
        onChange={setSql}
        onSubmit={() => canRun && run(sql)}
      />
      <ErrorBanner error={error} />
      {wasCancelled && (
        <Banner tone="neutral">Cancelled. A write may already have taken effect.</Banner>
      )}
      {lastRun && <ResultPanel run={lastRun} />}
      {isBlank &&
        (isRunning ? <Skeleton /> : <NothingRun hasText={sql !== ""} onChoose={setSql} />)}
    </Page>
  );
}

function NothingRun({ hasText, onChoose }: { hasText: boolean; onChoose: (sql: string) => void }) {
  const { data: tables = [] } = useQuery(tablesQuery);
  const { data: jobs } = useQuery(jobsQuery);

  function choose(table: TableSummary) {
    const { sql, x } = starterQuery(table, jobs);
    changeUrl({ x, y: null, series: null });
    onChoose(sql);
  }

  const offers = tables.slice(0, MOST_TABLES_OFFERED).map((table) => (
    <Button key={table.name} onClick={() => choose(table)}>
      <span className="code">{table.name}</span>
    </Button>
  ));
  return (
    <EmptyState icon={SquareTerminal} title="Nothing has run yet" action={!hasText && offers}>
      Press Run to see the result as a grid or a live chart.
    </EmptyState>
  );
}
