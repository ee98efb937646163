"use client";

import { useQuery } from "@tanstack/react-query";
import { Layers, Plus } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import { paths } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterInput, matchesFilter } from "@/components/ui/filter-input";
import { Page, Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { Switch } from "@/components/ui/toggles";
import { changeUrl, useUrlText } from "@/components/ui/use-url-state";
import { formatCount, plural } from "@/lib/format/numbers";
import { topicsQuery } from "@/lib/queries/topics";
import type { TopicSummary } from "@/lib/schemas/topics";
import { CreateTopicDialog } from "./create-topic-dialog";

const COLUMNS: GridColumn<TopicSummary>[] = [
  {
    header: "Topic",
    width: 200,
    grows: true,
    code: true,
    cell: ({ name, internal }) => (
      <>
        <Link href={paths.topic(name)} prefetch={false} className="link">
          {name}
        </Link>{" "}
        {internal && <Badge>Internal</Badge>}
      </>
    ),
  },
  {
    header: "Records, at most",
    hint: "The span of offsets. Compaction and transactions leave fewer records.",
    width: 140,
    numeric: true,
    cell: (topic) => formatCount(topic.recordsAtMost),
  },
  {
    header: "Partitions",
    minor: true,
    width: 110,
    numeric: true,
    cell: (topic) => formatCount(topic.partitions),
  },
  { header: "Replicas", minor: true, width: 100, numeric: true, cell: (topic) => topic.replicas },
];

export function TopicsPage() {
  const topics = useQuery(topicsQuery);
  const isCreating = useSearchParams().has("create");
  return (
    <Page title="Topics" actions={<NewTopicButton />}>
      <QueryView query={topics} subject="the topics">
        {(list) => <TopicList topics={list} />}
      </QueryView>
      {isCreating && <CreateTopicDialog onClose={() => changeUrl({ create: null })} />}
    </Page>
  );
}

function NewTopicButton() {
  return (
    <Button variant="primary" icon={Plus} onClick={() => changeUrl({ create: "1" })}>
      New topic
    </Button>
  );
}

function TopicList({ topics }: { topics: TopicSummary[] }) {
  const router = useRouter();
  const [filter, setFilter] = useUrlText("filter");
  const showsInternal = useSearchParams().has("internal");
  const internalCount = topics.filter((topic) => topic.internal).length;
  const listed = topics.filter((topic) => showsInternal || !topic.internal);
  const matching = listed.filter((topic) => matchesFilter(filter, topic.name));

  return (
    <>
      <Toolbar>
        <FilterInput label="Filter topics" value={filter} onChange={setFilter} />
        {internalCount > 0 && (
          <Switch
            label={`Show ${formatCount(internalCount)} internal`}
            checked={showsInternal}
            onChange={(checked) => changeUrl({ internal: checked ? "1" : null })}
          />
        )}
      </Toolbar>
      {listed.length === 0 ? (
        <EmptyState icon={Layers} title="No topics yet" action={<NewTopicButton />}>
          Create one, produce a few records, then load them into a table.
        </EmptyState>
      ) : (
        <DataGrid
          label="Topics"
          columns={COLUMNS}
          rows={matching}
          onOpen={(topic) => router.push(paths.topic(topic.name))}
          footer={filter && `${formatCount(matching.length)} of ${plural(listed.length, "topic")}`}
        />
      )}
    </>
  );
}
