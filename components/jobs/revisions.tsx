import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Section } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { changeUrl } from "@/components/ui/use-url-state";
import { UNKNOWN } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import { revisionsQuery } from "@/lib/queries/jobs";
import type { Revision } from "@/lib/schemas/job-files";
import type { Job } from "@/lib/schemas/jobs";
import { RevisionSheet } from "./revision-sheet";

const CAUSES: Record<Revision["cause"], string> = {
  created: "Created",
  edited: "Edited",
  applied: "Applied",
  "rolled-back": "Rolled back",
};

export function Revisions({ job }: { job: Job }) {
  const query = useQuery(revisionsQuery(job));
  const opened = Number(useSearchParams().get("revision"));

  const columns: GridColumn<Revision>[] = [
    {
      header: "Revision",
      width: 104,
      cell: ({ revision }) => (
        <span className="flex gap-2 tabular-nums">
          {revision} {revision === job.revision && <Badge tone="info">Current</Badge>}
        </span>
      ),
    },
    { header: "How", width: 96, cell: ({ cause }) => CAUSES[cause] },
    {
      header: "Time",
      width: 160,
      grows: true,
      cell: ({ at }) => (
        <span className="text-muted tabular-nums">{at === null ? UNKNOWN : formatTime(at)}</span>
      ),
    },
  ];

  return (
    <Section title="Revisions" note="Open one to compare it or roll back.">
      <QueryView query={query} subject="the revisions">
        {(revisions) => {
          const shown = revisions.find(({ revision }) => revision === opened);
          return (
            <>
              <DataGrid
                label="Revisions"
                columns={columns}
                rows={revisions}
                heightClass="max-h-96"
                onOpen={({ revision }) => changeUrl({ revision: String(revision) })}
              />
              {shown && (
                <RevisionSheet
                  key={opened}
                  job={job}
                  shown={shown}
                  previous={revisions.find(({ revision }) => revision === opened - 1)}
                  onClose={() => changeUrl({ revision: null })}
                />
              )}
            </>
          );
        }}
      </QueryView>
    </Section>
  );
}
