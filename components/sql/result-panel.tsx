import { useQuery } from "@tanstack/react-query";
import { ChartLine, Inbox, Table2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { Age } from "@/components/ui/age";
import { Banner } from "@/components/ui/banner";
import { EmptyState } from "@/components/ui/empty-state";
import { SelectField } from "@/components/ui/field";
import { Toolbar } from "@/components/ui/page";
import { QueryView } from "@/components/ui/query-view";
import { Segmented, Switch } from "@/components/ui/toggles";
import { changeUrl } from "@/components/ui/use-url-state";
import { formatMilliseconds, plural } from "@/lib/format/numbers";
import { liveResultQuery, type SqlRun } from "@/lib/queries/sql";
import { ResultChart } from "./result-chart";
import { ResultGrid } from "./result-grid";

const VIEWS = [
  { value: "grid", label: "Grid", icon: Table2 },
  { value: "chart", label: "Chart", icon: ChartLine },
] as const;

const INTERVALS = ["1", "2", "5", "15", "60"].map((value) => ({ value, label: `${value} s` }));

function viewInUrl(search: URLSearchParams) {
  const view = search.get("view") === "chart" ? "chart" : "grid";
  return {
    view,
    // A chart is for watching; a grid's rows should stay still unless asked.
    isLive: search.has("live") ? search.get("live") === "on" : view === "chart",
    everySeconds: INTERVALS.find(({ value }) => value === search.get("every"))?.value ?? "2",
  } as const;
}

export function ResultPanel({ run }: { run: SqlRun }) {
  const { view, isLive, everySeconds } = viewInUrl(useSearchParams());
  const query = useQuery(liveResultQuery(run, isLive ? Number(everySeconds) * 1000 : null));
  const result = query.data;
  const elapsed = formatMilliseconds(result.elapsedMs);

  if (result.columns.length === 0) {
    return (
      <Banner tone="good" title={`Done in ${elapsed}.`}>
        <span className="code">{result.command}</span>
      </Banner>
    );
  }

  const View = view === "chart" ? ResultChart : ResultGrid;
  return (
    <>
      <Toolbar>
        <Segmented
          label="View"
          options={VIEWS}
          value={view}
          onChange={(chosen) => changeUrl({ view: chosen })}
        />
        <p className="mr-auto text-muted tabular-nums">
          {plural(result.rows.length, "row")} in {elapsed}, <Age since={query.dataUpdatedAt} />
        </p>
        {run.result.readOnly ? (
          <>
            <Switch
              label="Live"
              checked={isLive}
              onChange={(on) => changeUrl({ live: on ? "on" : "off" })}
            />
            <SelectField
              label="Every"
              inline
              options={INTERVALS}
              value={everySeconds}
              onChange={(every) => changeUrl({ every })}
            />
          </>
        ) : (
          <p className="text-muted">Not live: this statement may change data.</p>
        )}
      </Toolbar>
      {result.truncated && (
        <Banner tone="warn">
          Only the first {plural(result.rows.length, "row")} are shown. Narrow the query, or GROUP
          BY.
        </Banner>
      )}
      <QueryView query={query} subject="the result">
        {() =>
          result.rows.length > 0 ? (
            <View result={result} />
          ) : (
            <EmptyState icon={Inbox} title="No rows" />
          )
        }
      </QueryView>
    </>
  );
}
