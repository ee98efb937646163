"use client";

import { useQuery } from "@tanstack/react-query";
import { CircleCheck, RefreshCw } from "lucide-react";
import { useState } from "react";
import { RecordContents, ValueLine } from "@/components/records/payload";
import { Age } from "@/components/ui/age";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Fact, Facts } from "@/components/ui/facts";
import { Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { Sentence } from "@/components/ui/sentence";
import { plural, UNKNOWN } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import { deadLettersQuery } from "@/lib/queries/jobs";
import type { DeadLetter } from "@/lib/schemas/jobs";
import { useJob } from "./use-job";

const originOf = ({ topic, partition, offset }: DeadLetter) =>
  `${topic} / ${partition} / ${offset}`;

const COLUMNS: GridColumn<DeadLetter>[] = [
  {
    header: "Set aside",
    minor: true,
    width: 166,
    code: true,
    cell: (letter) => <span className="text-muted">{formatTime(letter.setAsideAt)}</span>,
  },
  {
    header: "Reason",
    width: 300,
    grows: true,
    wraps: true,
    cell: (letter) => <Sentence text={letter.reason} />,
  },
  {
    header: "Field",
    minor: true,
    width: 120,
    code: true,
    cell: (letter) => letter.field ?? UNKNOWN,
  },
  { header: "Topic / partition / offset", minor: true, width: 190, code: true, cell: originOf },
  {
    header: "Value",
    minor: true,
    width: 240,
    code: true,
    cell: (letter) => <ValueLine payload={letter.value} />,
  },
];

export function DeadLettersTab() {
  const job = useJob();
  const query = useQuery(deadLettersQuery(job.name));
  const [opened, setOpened] = useState<DeadLetter | null>(null);
  const refresh = (
    <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
      Refresh
    </Button>
  );

  return (
    <QueryView query={query} subject="the dead letters">
      {(letters) =>
        letters.length === 0 ? (
          <EmptyState icon={CircleCheck} title="No dead letters" action={refresh}>
            A record that cannot become a row is set aside here, with its reason.
          </EmptyState>
        ) : (
          <>
            <Toolbar>
              <p className="mr-auto text-muted">
                The newest {plural(letters.length, "dead letter")}, read{" "}
                <Age since={query.dataUpdatedAt} />.
              </p>
              {refresh}
            </Toolbar>
            <DataGrid label="Dead letters" columns={COLUMNS} rows={letters} onOpen={setOpened} />
            {opened && <DeadLetterSheet letter={opened} onClose={() => setOpened(null)} />}
          </>
        )
      }
    </QueryView>
  );
}

function DeadLetterSheet({ letter, onClose }: { letter: DeadLetter; onClose: () => void }) {
  return (
    <Dialog title="Dead letter" place="side" onClose={onClose}>
      <Banner tone="warn">{letter.reason}</Banner>
      <Facts>
        <Fact label="Field">
          <span className="code">{letter.field ?? UNKNOWN}</span>
        </Fact>
        <Fact label="Origin">
          <span className="code">{letter.topic}</span>, partition {letter.partition}, offset{" "}
          {letter.offset}
        </Fact>
        <Fact label="Set aside">{formatTime(letter.setAsideAt)}</Fact>
      </Facts>
      <RecordContents record={letter} />
    </Dialog>
  );
}
