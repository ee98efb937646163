export type ChartAxis =
  /** Rising. Times are milliseconds since 1970. */
  | { kind: "time" | "number"; values: number[] }
  /** Drawn as bars. */
  | { kind: "category"; labels: string[] };

export interface ChartSeries {
  label: string;
  /** Null breaks the line. Undefined is a place that only other series have; the line crosses it. */
  values: (number | null | undefined)[];
  /** The values as they were sent, for the legend, where a double might round them. */
  texts?: (string | undefined)[];
}

export interface ChartData {
  x: ChartAxis;
  series: ChartSeries[];
}

const SERIES_COLOURS = 8;

/** The CSS variable that holds a series' colour. */
export const colourToken = (seriesIndex: number) =>
  `--series-${(seriesIndex % SERIES_COLOURS) + 1}`;
