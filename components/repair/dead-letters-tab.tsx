"use client";

import { useQuery } from "@tanstack/react-query";
import { CircleCheck, RefreshCw, RotateCw, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useJob } from "@/components/jobs/use-job";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section, Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { changeUrl } from "@/components/ui/use-url-state";
import { formatCount, plural } from "@/lib/format/numbers";
import { deadLettersQuery, useRedrive } from "@/lib/queries/repair";
import type { DeadLetter, DeadLetters, LetterSelection } from "@/lib/schemas/repair";
import { DeadLetterSheet } from "./dead-letter-sheet";
import { FixMapping } from "./fix-mapping";
import { GroupGrid, LetterGrid } from "./letter-grids";
import { RedriveStatus } from "./redrive-status";

const showGroup = (id: number | null) => changeUrl({ group: id === null ? null : String(id) });

export function DeadLettersTab() {
  const job = useJob();
  const group = Number.parseInt(useSearchParams().get("group") ?? "", 10) || undefined;
  const query = useQuery(deadLettersQuery(job.name, group));
  const redrive = useRedrive(job.name);
  const [opened, setOpened] = useState<DeadLetter | null>(null);
  const [fixing, setFixing] = useState<DeadLetter | null>(null);

  function start(selection: LetterSelection) {
    setOpened(null);
    setFixing(null);
    // The group may be about to empty.
    if (!("letter" in selection)) showGroup(null);
    redrive.start(selection);
  }

  const refresh = (
    <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
      Refresh
    </Button>
  );

  const list = ({ total, groups, deadLetters, isComplete }: DeadLetters) => (
    <>
      <Toolbar>
        <p className="mr-auto text-muted">
          {plural(total, "dead letter")}
          {isComplete ? ", read " : " so far, and still counting, as of "}
          <Age since={query.dataUpdatedAt} />. Open one to fix the mapping.
        </p>
        <div className="flex gap-2">
          {refresh}
          <Button icon={RotateCw} disabled={redrive.isRunning} onClick={() => start({ all: true })}>
            Redrive all
          </Button>
        </div>
      </Toolbar>
      <GroupGrid
        groups={groups}
        total={total}
        chosen={group}
        onChoose={showGroup}
        canRedrive={!redrive.isRunning}
        onRedrive={start}
      />
      <Section
        title={group ? "In this group" : "In all groups"}
        note={
          deadLetters.length < (groups.find(({ id }) => id === group)?.count ?? total)
            ? `The newest ${formatCount(deadLetters.length)}`
            : "Newest first"
        }
        action={
          group && (
            <Button variant="ghost" icon={X} onClick={() => showGroup(null)}>
              Show all groups
            </Button>
          )
        }
      >
        <LetterGrid letters={deadLetters} onOpen={setOpened} />
      </Section>
    </>
  );

  return (
    <>
      <RedriveStatus redrive={redrive} />
      <QueryView query={query} subject="the dead letters">
        {(letters) => {
          if (fixing) {
            const onClose = () => setFixing(null);
            return (
              <FixMapping letter={fixing} among={letters} onRedrive={start} onClose={onClose} />
            );
          }
          if (letters.total > 0 || !letters.isComplete) return list(letters);
          return (
            <EmptyState icon={CircleCheck} title="No dead letters" action={refresh}>
              A record that cannot become a row is set aside here, with its reason.
            </EmptyState>
          );
        }}
      </QueryView>
      {opened && (
        <DeadLetterSheet
          letter={opened}
          canRedrive={!redrive.isRunning}
          onRedrive={start}
          onFix={() => {
            setFixing(opened);
            setOpened(null);
          }}
          onClose={() => setOpened(null)}
        />
      )}
    </>
  );
}
