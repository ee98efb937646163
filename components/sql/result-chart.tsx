import { ChartLine } from "lucide-react";
import { useMemo } from "react";
import { Banner } from "@/components/ui/banner";
import { Chart } from "@/components/ui/chart/chart";
import { EmptyState } from "@/components/ui/empty-state";
import { optionsOf, SelectField } from "@/components/ui/field";
import { Figure, Figures } from "@/components/ui/figures";
import { Toolbar } from "@/components/ui/page";
import { Chips } from "@/components/ui/toggles";
import { plural } from "@/lib/format/numbers";
import type { SqlColumn, SqlResult } from "@/lib/schemas/sql";
import type { ChartChoice } from "./guess-chart";
import { MOST_SERIES, resultToChart } from "./result-to-chart";
import { useChartChoice, withDistinctNames } from "./use-chart-choice";

export function ResultChart({ result: sent }: { result: SqlResult }) {
  const result = useMemo(() => ({ ...sent, columns: withDistinctNames(sent.columns) }), [sent]);
  const { choice, names, choose } = useChartChoice(result);
  const namesOf = (...kinds: SqlColumn["kind"][]) =>
    result.columns.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  const numbers = namesOf("number");

  if (numbers.length === 0) {
    return (
      <EmptyState icon={ChartLine} title="Nothing to chart">
        The result has no numbers. Select a numeric column, or count(*).
      </EmptyState>
    );
  }
  if (result.rows.length === 1 && numbers.length === result.columns.length) {
    return (
      <Figures>
        {numbers.map((name, place) => (
          <Figure key={name} label={name}>
            {String(result.rows[0]?.[place])}
          </Figure>
        ))}
      </Figures>
    );
  }

  const plain = optionsOf(namesOf("time", "text", "boolean", "number"));
  return (
    <div className="flex flex-col gap-4 rounded-lg border p-4">
      <Toolbar>
        <SelectField
          label="X axis"
          inline
          options={[{ value: "", label: "Row number" }, ...plain]}
          value={names.x}
          onChange={(x) => choose({ x })}
        />
        <SelectField
          label="Series"
          inline
          options={[{ value: "", label: "None" }, ...plain]}
          value={names.series}
          onChange={(series) => choose({ series })}
        />
        <div className="flex items-center gap-2">
          <span className="text-muted">Values</span>
          <Chips label="Values" names={numbers} chosen={names.y} onChange={(y) => choose({ y })} />
        </div>
      </Toolbar>
      {choice.y.length > 0 ? (
        <Plot result={result} choice={choice} />
      ) : (
        <EmptyState icon={ChartLine} title="Choose a value to draw" />
      )}
    </div>
  );
}

function Plot({ result, choice }: { result: SqlResult; choice: ChartChoice }) {
  const { data, leftOut } = useMemo(() => resultToChart(result, choice), [result, choice]);
  const causes: [number, string][] = [
    [leftOut.repeated, "another row has the same x. Choose a series, or GROUP BY."],
    [leftOut.beyondMostSeries, `a chart holds ${MOST_SERIES} series. Filter with WHERE.`],
    [leftOut.withoutX, "there is no x to draw at."],
  ];
  const notes = causes
    .filter(([count]) => count > 0)
    .map(([count, cause]) => `${plural(count, "row")} not drawn: ${cause}`);

  return (
    <>
      <Chart label="Result chart" data={data} height={340} />
      {notes.length > 0 && <Banner tone="warn">{notes.join("\n")}</Banner>}
    </>
  );
}
