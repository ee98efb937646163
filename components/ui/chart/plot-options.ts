import uPlot from "uplot";
import { token, xAxis, yAxis } from "./axes";
import { type ChartData, colourToken } from "./chart-data";

export interface PlotSettings {
  /** The data now on show; a plot outlives many updates. */
  current: () => ChartData;
  formatTick: (value: number) => string;
  fromZero: boolean;
  crosshairGroup: string | undefined;
  onCursor: (index: number | null) => void;
}

export function plotOptions(settings: PlotSettings): Omit<uPlot.Options, "width" | "height"> {
  const { x, series } = settings.current();
  const isBars = x.kind === "category";
  return {
    ms: 1,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      drag: { x: false, y: false },
      points: isBars ? { show: false } : { size: 7 },
      sync: settings.crosshairGroup ? { key: settings.crosshairGroup } : undefined,
    },
    hooks: { setCursor: [(plot) => settings.onCursor(plot.cursor.idx ?? null)] },
    scales: {
      x: { time: x.kind === "time", range: (plot) => xRange(plot.data[0], x.kind) },
      y: settings.fromZero || isBars ? { range: rangeWithZero } : {},
    },
    axes: [xAxis(() => settings.current().x), yAxis(settings.formatTick)],
    series: [{}, ...series.map((_, index) => (isBars ? bars : line)(index, series.length))],
  };
}

function xRange(values: ArrayLike<number>, kind: ChartData["x"]["kind"]): uPlot.Range.MinMax {
  const first = values[0] ?? 0;
  const last = values[values.length - 1] ?? 0;
  if (kind === "category") return [first - 0.5, last + 0.5];
  const aroundOnePoint = kind === "time" ? 30_000 : 1;
  return first === last ? [first - aroundOnePoint, last + aroundOnePoint] : [first, last];
}

function rangeWithZero(
  _plot: uPlot,
  least: number | null,
  most: number | null,
): uPlot.Range.MinMax {
  if (!least && !most) return [0, 1];
  return uPlot.rangeNum(Math.min(0, least ?? 0), Math.max(0, most ?? 0), 0.1, true);
}

function line(index: number, count: number): uPlot.Series {
  const colour = () => token(colourToken(index));
  return {
    stroke: colour,
    width: 1.5,
    fill: count === 1 ? () => `${colour()}1a` : undefined,
    points: { size: 4, fill: colour, space: 24, filter: lonePoints },
  };
}

/** A value with no neighbour makes no line, so it is drawn as a dot even in a dense chart. */
function lonePoints(plot: uPlot, seriesIndex: number, showsAll: boolean): number[] | null {
  if (showsAll) return null;
  const values = plot.data[seriesIndex] ?? [];
  const places = Array.from(values, (_, place) => place).filter(
    (place) => values[place] !== undefined,
  );
  const isGap = (place: number | undefined) => place === undefined || values[place] === null;
  const lone = places.filter(
    (place, at) => !isGap(place) && isGap(places[at - 1]) && isGap(places[at + 1]),
  );
  return lone.length > 0 ? lone : null;
}

/** The share of a category's width that its bars fill. */
const BAR_GROUP_WIDTH = 0.64;
const IN_AXIS_UNITS = 1;

function bars(index: number, count: number): uPlot.Series {
  const width = BAR_GROUP_WIDTH / count;
  const shift = index * width - BAR_GROUP_WIDTH / 2;
  return {
    fill: () => `${token(colourToken(index))}d9`,
    width: 0,
    points: { show: false },
    paths: uPlot.paths.bars?.({
      disp: {
        x0: { unit: IN_AXIS_UNITS, values: (plot) => Array.from(plot.data[0], (x) => x + shift) },
        size: { unit: IN_AXIS_UNITS, values: () => [width * 0.94] },
      },
    }),
  };
}
