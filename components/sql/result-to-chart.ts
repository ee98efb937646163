import type { ChartAxis, ChartData, ChartSeries } from "@/components/ui/chart/chart-data";
import type { SqlCell, SqlColumn, SqlResult } from "@/lib/schemas/sql";
import type { ChartChoice } from "./guess-chart";

export const MOST_SERIES = 24;

export interface ResultChart {
  data: ChartData;
  /** Rows that are not drawn, by cause. */
  leftOut: { withoutX: number; repeated: number; beyondMostSeries: number };
}

type Row = SqlCell[];
type Place = number | string;

const labelOf = (cell: SqlCell | undefined) => String(cell ?? "null");

function numberOf(cell: SqlCell | undefined): number | null {
  const value = cell === null ? Number.NaN : Number(cell);
  return Number.isFinite(value) ? value : null;
}

/** A time without a zone is read as UTC, as the databases store it. */
function timeOf(cell: SqlCell | undefined): number | null {
  if (typeof cell !== "string") return null;
  const hasNoZone = /T[\d:.]+$/.test(cell);
  return numberOf(Date.parse(hasNoZone ? `${cell}Z` : cell));
}

function axisKindOf(column: SqlColumn | undefined): ChartAxis["kind"] {
  if (!column) return "number";
  return column.kind === "time" || column.kind === "number" ? column.kind : "category";
}

const READERS = { time: timeOf, number: numberOf, category: labelOf };

/** Lays rows that come in any order onto one axis. */
export function resultToChart(
  { columns, rows }: Pick<SqlResult, "columns" | "rows">,
  choice: ChartChoice,
): ResultChart {
  const kind = axisKindOf(choice.x === null ? undefined : columns[choice.x]);
  const groupOf = (row: Row) => (choice.series === null ? "" : labelOf(row[choice.series]));

  // Sorted, so that a series keeps its colour when the rows come back in another order.
  const names = [...new Set(rows.map(groupOf))].sort();
  const room = Math.max(1, Math.floor(MOST_SERIES / choice.y.length));
  const groups = new Map(names.slice(0, room).map((name) => [name, new Map<Place, Row>()]));
  const seen = new Set<Place>();
  const leftOut = { withoutX: 0, repeated: 0, beyondMostSeries: 0 };

  for (const [index, row] of rows.entries()) {
    const place = choice.x === null ? index + 1 : READERS[kind](row[choice.x]);
    const group = groups.get(groupOf(row));
    if (place === null) leftOut.withoutX += 1;
    else if (!group) leftOut.beyondMostSeries += 1;
    else if (group.has(place)) leftOut.repeated += 1;
    else {
      group.set(place, row);
      seen.add(place);
    }
  }

  const x: ChartAxis =
    kind === "category"
      ? { kind, labels: [...seen].map(String) }
      : { kind, values: [...seen].map(Number).sort((a, b) => a - b) };
  const places: Place[] = x.kind === "category" ? x.labels : x.values;

  const series = [...groups].flatMap(([name, group]) =>
    choice.y.map((column): ChartSeries => {
      const cells = places.map((place) => group.get(place)?.[column]);
      const measure = columns[column]?.name ?? "";
      const grouped = choice.y.length > 1 ? `${name} · ${measure}` : name;
      return {
        label: choice.series === null ? measure : grouped,
        values: cells.map((cell) => (cell === undefined ? undefined : numberOf(cell))),
        texts: cells.map((cell) => cell?.toString()),
      };
    }),
  );
  return { data: { x, series }, leftOut };
}
