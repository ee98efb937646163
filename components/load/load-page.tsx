"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { paths } from "@/components/shell/paths";
import { Page } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import { topicsQuery } from "@/lib/queries/topics";
import { withDestination } from "./change-spec";
import { asNewTable, hasTopics } from "./draft";
import { LaunchForm } from "./launch-form";
import { SourceChoice } from "./source-choice";
import { Step } from "./step";
import { TableChoice } from "./table-choice";
import { useDraft } from "./use-draft";
import { usePreview } from "./use-preview";

/** Topic, table, job. The choices live in the URL, so a reload never repeats a CREATE TABLE. */
export function LoadPage() {
  const topics = useQuery(topicsQuery);
  const { data: tables = [] } = useQuery(tablesQuery);
  const [spec, onChange] = useDraft();
  // Null means a new table, and empty an existing one that is not chosen yet.
  const tableName = useSearchParams().get("table");
  const isNew = tableName === null;
  const table = findTable(tables, tableName ?? "");
  const hasSource = hasTopics(spec);

  const previewed = table ? withDestination(spec, { table: table.name }) : asNewTable(spec);
  const state = usePreview(hasSource && (isNew || table) ? previewed : null, isNew);
  const form = { spec, onChange, state };

  return (
    <Page title="Load into a table" parent={{ label: "Jobs", href: paths.jobs }}>
      <ol className="max-w-6xl">
        <Step number={1} title="Choose a topic" isDone={hasSource}>
          <QueryView query={topics} subject="the topics">
            {(list) => <SourceChoice topics={list} {...form} />}
          </QueryView>
        </Step>
        <Step number={2} title="Choose a table" isDone={table !== undefined}>
          {hasSource && <TableChoice isNew={isNew} table={table} {...form} />}
        </Step>
        <Step number={3} title="Launch the job">
          {hasSource && table && <LaunchForm {...form} />}
        </Step>
      </ol>
    </Page>
  );
}
