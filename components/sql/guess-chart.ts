import type { SqlColumn, SqlResult } from "@/lib/schemas/sql";

/** Columns by their place in the result, since two can share a name. */
export interface ChartChoice {
  /** Null draws the rows in their order. */
  x: number | null;
  y: number[];
  /** Each of its values gets a line. */
  series: number | null;
}

type Rows = Pick<SqlResult, "columns" | "rows">;

const MOST_GUESSED_SERIES = 12;
const MOST_GUESSED_MEASURES = 4;

/** Numbers that name something instead of measuring it, such as the origin columns. */
const IDENTIFIER = /(^|_)(id|partition|offset|generation|index)$/i;

export function placesOf(columns: SqlColumn[], ...kinds: SqlColumn["kind"][]): number[] {
  return columns.flatMap((column, place) => (kinds.includes(column.kind) ? place : []));
}

export function guessChart({ columns, rows }: Rows, givenX: number | null = null): ChartChoice {
  const numbers = placesOf(columns, "number");
  const labels = placesOf(columns, "text", "boolean");
  const x = givenX ?? placesOf(columns, "time")[0] ?? labels[0] ?? numericX(numbers, rows.length);

  const series = labels.find((place) => {
    const distinct = new Set(rows.map((row) => row[place])).size;
    return place !== x && distinct > 1 && distinct <= MOST_GUESSED_SERIES;
  });

  const candidates = numbers.filter((place) => place !== x);
  const measures = candidates.filter((place) => !IDENTIFIER.test(columns[place]?.name ?? ""));
  const count = series === undefined ? MOST_GUESSED_MEASURES : 1;
  const y = x === null ? candidates : (measures.length > 0 ? measures : candidates).slice(0, count);

  return { x, y, series: series ?? null };
}

function numericX(numbers: number[], rowCount: number): number | null {
  return rowCount > 1 && numbers.length > 1 ? (numbers[0] ?? null) : null;
}
