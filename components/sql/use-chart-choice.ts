import { useSearchParams } from "next/navigation";
import { useMemo } from "react";
import { changeUrl } from "@/components/ui/use-url-state";
import type { SqlColumn, SqlResult } from "@/lib/schemas/sql";
import { type ChartChoice, guessChart, placesOf } from "./guess-chart";

/** The columns, renamed where they repeat, so that each can be chosen and kept in the URL. */
export function withDistinctNames(columns: SqlColumn[]): SqlColumn[] {
  return columns.map((column, place) => {
    const isFirst = columns.findIndex(({ name }) => name === column.name) === place;
    return isFirst ? column : { ...column, name: `${column.name} (${place + 1})` };
  });
}

/** The user's choice from the URL while it fits the result's columns, else the guess. */
export function useChartChoice(result: SqlResult) {
  const search = useSearchParams();
  const { columns } = result;

  const choice = useMemo((): ChartChoice => {
    const placeOf = (name: string | null) =>
      name ? columns.findIndex((column) => column.name === name) : null;
    const x = placeOf(search.get("x"));
    const series = placeOf(search.get("series"));
    const y = search.getAll("y").map((name) => placeOf(name) ?? -1);
    const numbers = placesOf(columns, "number");
    if (x === -1) return guessChart(result);
    // A link may give only the axis. The user's own choice always has a `series`, if an empty one.
    if (!search.has("series")) return guessChart(result, x);
    const fits = series !== -1 && y.every((it) => numbers.includes(it));
    return fits ? { x, y, series } : guessChart(result);
  }, [search, columns, result]);

  const nameOf = (place: number | null) => (place === null ? "" : (columns[place]?.name ?? ""));
  const names = { x: nameOf(choice.x), y: choice.y.map(nameOf), series: nameOf(choice.series) };
  const choose = (change: Partial<typeof names>) => changeUrl({ ...names, ...change });
  return { choice, names, choose };
}
