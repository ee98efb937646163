"use client";

import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { optionsOf, SelectField } from "@/components/ui/field";
import { Page } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { changeUrl } from "@/components/ui/use-url-state";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import { topicsQuery } from "@/lib/queries/topics";
import type { TopicSummary } from "@/lib/schemas/topics";
import { LaunchForm } from "./launch-form";
import { Step } from "./step";
import { TableChoice } from "./table-choice";

/** Topic, table, job. The choices live in the URL, so a reload never repeats a CREATE TABLE. */
export function LoadPage() {
  const search = useSearchParams();
  const topics = useQuery(topicsQuery);
  const { data: tables = [] } = useQuery(tablesQuery);
  const topic = search.get("topic") ?? "";
  const table = findTable(tables, search.get("table") ?? "");

  return (
    <Page title="Load into a table" parent={{ label: "Jobs", href: paths.jobs }}>
      <ol className="max-w-5xl">
        <Step number={1} title="Choose a topic" isDone={topic !== ""}>
          <QueryView query={topics} subject="the topics">
            {(list) => <TopicChoice topics={list} chosen={topic} />}
          </QueryView>
        </Step>
        <Step number={2} title="Choose a table" isDone={table !== undefined}>
          {topic && <TableChoice topic={topic} table={table} />}
        </Step>
        <Step number={3} title="Launch the job">
          {topic && table && (
            <LaunchForm key={topic} topic={topic} table={table} ignore={search.getAll("ignore")} />
          )}
        </Step>
      </ol>
    </Page>
  );
}

function TopicChoice({ topics, chosen }: { topics: TopicSummary[]; chosen: string }) {
  const names = topics.filter((topic) => !topic.internal).map((topic) => topic.name);
  if (chosen && !names.includes(chosen)) names.push(chosen);
  if (names.length === 0) {
    return (
      <EmptyState
        icon={Layers}
        title="No topics yet"
        action={<ButtonLink href={paths.newTopic}>Create a topic</ButtonLink>}
      />
    );
  }
  return (
    <SelectField
      label="Topic"
      className="max-w-sm"
      options={[{ value: "", label: "Choose…" }, ...optionsOf(names)]}
      value={chosen}
      onChange={(topic) => changeUrl({ topic: topic || null, ignore: null })}
    />
  );
}
