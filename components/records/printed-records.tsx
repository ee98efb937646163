import { Inbox, SearchX, Send } from "lucide-react";
import { useState } from "react";
import { TraceLink } from "@/components/audit/trace-link";
import { useRouteName } from "@/components/shell/use-route-name";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Fact, Facts } from "@/components/ui/facts";
import { changeUrl } from "@/components/ui/use-url-state";
import { formatCount, plural } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import type { Print } from "@/lib/queries/records";
import type { PrintQuery, RecordLine } from "@/lib/schemas/records";
import { PayloadLine, RecordContents, ValueLine } from "./payload";

const COLUMNS: GridColumn<RecordLine>[] = [
  {
    header: "Time",
    minor: true,
    hint: "The record's timestamp, in your time zone.",
    width: 196,
    code: true,
    cell: (record) => (
      <span className="text-muted">{formatTime(record.timestamp, "millisecond")}</span>
    ),
  },
  {
    header: "Partition",
    minor: true,
    width: 76,
    numeric: true,
    cell: (record) => record.partition,
  },
  { header: "Offset", width: 112, numeric: true, cell: (record) => formatCount(record.offset) },
  {
    header: "Key",
    minor: true,
    width: 130,
    code: true,
    cell: (record) => <PayloadLine payload={record.key} />,
  },
  {
    header: "Value",
    width: 240,
    grows: true,
    code: true,
    cell: (record) => <ValueLine payload={record.value} />,
  },
];

function summaryOf({ records, scanned, end }: Print, asked: PrintQuery, isReading: boolean) {
  const counts = `${plural(records.length, "record")} shown, ${formatCount(scanned)} scanned.`;
  if (!end) return `${counts} ${isReading ? "Reading…" : "Stopped before the end."}`;
  if (end.stoppedBy === "limit")
    return `${counts} Stopped at the limit of ${formatCount(asked.limit)}.`;
  if (end.unreadable.length > 0) return `${counts} Some partitions could not be read.`;
  return `${counts} Reached the ${asked.from === "newest" ? "beginning" : "end"} of the topic.`;
}

export function PrintedRecords({
  print,
  asked,
  isReading,
}: {
  print: Print;
  asked: PrintQuery;
  isReading: boolean;
}) {
  const topic = useRouteName();
  const [opened, setOpened] = useState<RecordLine | null>(null);
  const summary = summaryOf(print, asked, isReading);
  const unreadable = print.end?.unreadable ?? [];

  if (print.end && print.records.length === 0 && unreadable.length === 0) {
    return asked.contains ? (
      <EmptyState icon={SearchX} title="No record contains that text">
        {summary}
      </EmptyState>
    ) : (
      <NoRecords />
    );
  }
  return (
    <>
      {unreadable.length > 0 && (
        <Banner tone="warn">
          {unreadable
            .map(({ partition, reason }) => `Partition ${partition}: ${reason}`)
            .join("\n")}
        </Banner>
      )}
      <DataGrid
        label="Records"
        columns={COLUMNS}
        rows={print.records}
        onOpen={setOpened}
        footer={<span role="status">{summary}</span>}
      />
      {opened && (
        <Dialog title="Record" place="side" onClose={() => setOpened(null)}>
          <Facts>
            <Fact label="Partition">{opened.partition}</Fact>
            <Fact label="Offset">{opened.offset}</Fact>
            <Fact label="Time">{formatTime(opened.timestamp, "millisecond")}</Fact>
          </Facts>
          <TraceLink topic={topic} partition={opened.partition} offset={opened.offset} />
          <RecordContents record={opened} />
        </Dialog>
      )}
    </>
  );
}

function NoRecords() {
  return (
    <EmptyState
      icon={Inbox}
      title="No records yet"
      action={
        <Button icon={Send} onClick={() => changeUrl({ produce: "1" })}>
          Produce the first
        </Button>
      }
    >
      Weir proposes a table from a topic's records, so start with a few.
    </EmptyState>
  );
}
