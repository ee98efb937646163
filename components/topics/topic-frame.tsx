"use client";

import { useQuery } from "@tanstack/react-query";
import { Send, Table2 } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ProduceSheet } from "@/components/records/produce-sheet";
import { paths } from "@/components/shell/paths";
import { useRouteName } from "@/components/shell/use-route-name";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { DeleteButton } from "@/components/ui/delete-button";
import { LinkTabs } from "@/components/ui/link-tabs";
import { Page } from "@/components/ui/page";
import { QueryView, unlessGone } from "@/components/ui/query-view";
import { changeUrl } from "@/components/ui/use-url-state";
import { formatCount } from "@/lib/format/numbers";
import { topicQuery, useDeleteTopic } from "@/lib/queries/topics";

/** The header that a topic's tabs share. */
export function TopicFrame({ children }: { children: ReactNode }) {
  const name = useRouteName();
  const query = useQuery(topicQuery(name));
  const topic = unlessGone(query);
  const isProducing = useSearchParams().has("produce");
  const tabs = [
    { label: "Records", href: paths.topic(name) },
    {
      label: "Partitions",
      href: paths.topicPartitions(name),
      badge: topic && <Badge>{formatCount(topic.partitions)}</Badge>,
    },
  ];

  return (
    <Page
      title={name}
      parent={{ label: "Topics", href: paths.topics }}
      status={topic?.internal && <Badge>Internal</Badge>}
      actions={topic && <TopicActions name={name} />}
      tabs={<LinkTabs tabs={tabs} />}
    >
      <QueryView query={query} subject="the topic">
        {() => children}
      </QueryView>
      {topic && isProducing && (
        <ProduceSheet topic={topic} onClose={() => changeUrl({ produce: null })} />
      )}
    </Page>
  );
}

function TopicActions({ name }: { name: string }) {
  const router = useRouter();
  const deletion = useDeleteTopic(name);
  return (
    <>
      <DeleteButton
        noun="topic"
        name={name}
        losesData
        deletion={deletion}
        onDeleted={() => router.replace(paths.topics)}
      >
        <p>
          Every record in <span className="code">{name}</span> is lost, and this cannot be undone.
          Rows already in tables stay.
        </p>
      </DeleteButton>
      <Button icon={Send} onClick={() => changeUrl({ produce: "1" })}>
        Produce
      </Button>
      <ButtonLink variant="primary" icon={Table2} href={paths.loadTopic(name)}>
        Load into a table
      </ButtonLink>
    </>
  );
}
