"use client";

import { useQuery } from "@tanstack/react-query";
import {
  Archive,
  CircleCheck,
  CirclePause,
  CirclePlay,
  Columns3,
  History,
  type LucideIcon,
  MoveHorizontal,
  OctagonX,
  Pencil,
  Plus,
  Redo2,
  RefreshCw,
  Shuffle,
  TriangleAlert,
} from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterInput, matchesFilter } from "@/components/ui/filter-input";
import { Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { Sentence } from "@/components/ui/sentence";
import type { Tone } from "@/components/ui/tones";
import { useUrlText } from "@/components/ui/use-url-state";
import { formatCount, plural } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import { timelineQuery } from "@/lib/queries/jobs";
import type { JobEvent } from "@/lib/schemas/timeline";
import { useJob } from "./use-job";

const KINDS: Record<JobEvent["kind"], { word: string; tone: Tone; icon: LucideIcon }> = {
  created: { word: "Created", tone: "good", icon: Plus },
  edited: { word: "Edited", tone: "info", icon: Pencil },
  paused: { word: "Paused", tone: "neutral", icon: CirclePause },
  resumed: { word: "Resumed", tone: "good", icon: CirclePlay },
  halted: { word: "Halted", tone: "bad", icon: OctagonX },
  rebalanced: { word: "Rebalanced", tone: "neutral", icon: Shuffle },
  schema: { word: "Schema", tone: "info", icon: Columns3 },
  "field-missing": { word: "Field missing", tone: "warn", icon: TriangleAlert },
  "field-back": { word: "Field back", tone: "good", icon: CircleCheck },
  retention: { word: "Retention", tone: "neutral", icon: Archive },
  redrive: { word: "Redrive", tone: "info", icon: Redo2 },
  reload: { word: "Reload", tone: "info", icon: RefreshCw },
  moved: { word: "Position moved", tone: "warn", icon: MoveHorizontal },
};

const COLUMNS: GridColumn<JobEvent>[] = [
  {
    header: "Time",
    width: 184,
    cell: ({ at }) => <span className="text-muted tabular-nums">{formatTime(at)}</span>,
  },
  {
    header: "Event",
    width: 144,
    minor: true,
    cell: ({ kind }) => (
      <Badge tone={KINDS[kind].tone} icon={KINDS[kind].icon}>
        {KINDS[kind].word}
      </Badge>
    ),
  },
  {
    header: "What happened",
    width: 180,
    grows: true,
    wraps: true,
    cell: ({ message }) => <Sentence text={message} />,
  },
];

export function TimelineTab() {
  const timeline = useQuery(timelineQuery(useJob().name));
  return (
    <QueryView query={timeline} subject="the timeline">
      {(events) => <EventList events={events} />}
    </QueryView>
  );
}

function EventList({ events }: { events: JobEvent[] }) {
  const [filter, setFilter] = useUrlText("filter");
  if (events.length === 0) {
    return (
      <EmptyState icon={History} title="Nothing has happened yet">
        Edits, halts, rebalances and changes to the table's columns show here.
      </EmptyState>
    );
  }
  const matching = events.filter(({ kind, message }) =>
    matchesFilter(filter, KINDS[kind].word, message),
  );
  return (
    <>
      <Toolbar>
        <FilterInput label="Filter events" value={filter} onChange={setFilter} />
      </Toolbar>
      <DataGrid
        label="Timeline"
        columns={COLUMNS}
        rows={matching}
        footer={filter && `${formatCount(matching.length)} of ${plural(events.length, "event")}`}
      />
    </>
  );
}
