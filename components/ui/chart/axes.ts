import type uPlot from "uplot";
import { formatCompact } from "@/lib/format/numbers";
import { localParts } from "@/lib/format/times";
import type { ChartAxis } from "./chart-data";

/** Read at each draw, so that a change of theme needs only a redraw. */
export const token = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const CHARACTER_PX = 6.5;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

const AXIS_LOOK: uPlot.Axis = {
  font: '11px "Inter Variable", system-ui, sans-serif',
  stroke: () => token("--faint"),
  ticks: { show: false },
  grid: { stroke: () => token("--line"), width: 1 },
};

function timeLabels(ticks: number[], stepMs: number): string[] {
  const times = ticks.map(localParts);
  const spansDays = times[0]?.day !== times.at(-1)?.day;
  return times.map((time) => {
    if (stepMs >= DAY_MS) return time.day;
    if (stepMs >= MINUTE_MS) return spansDays ? `${time.day.slice(5)} ${time.minute}` : time.minute;
    return stepMs >= 1000 ? time.second : time.millisecond;
  });
}

function categoryLabels(plot: uPlot, ticks: number[], labels: string[]): string[] {
  const room = Math.floor(plot.width / (ticks.length + 1) / CHARACTER_PX);
  return ticks.map((tick) => {
    const label = labels[tick] ?? "";
    return label.length > room ? `${label.slice(0, room - 1)}…` : label;
  });
}

export function xAxis(current: () => ChartAxis): uPlot.Axis {
  const isCategory = current().kind === "category";
  return {
    ...AXIS_LOOK,
    size: 26,
    space: (_plot, _axis, least, most) => (most - least > DAY_MS / 2 ? 88 : 56),
    grid: { show: false },
    ...(isCategory && { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000] }),
    values: (plot, ticks, _axis, _space, step) => {
      const x = current();
      if (x.kind === "category") return categoryLabels(plot, ticks, x.labels);
      return x.kind === "time" ? timeLabels(ticks, step) : ticks.map(formatCompact);
    },
  };
}

export function yAxis(format: (value: number) => string): uPlot.Axis {
  return {
    ...AXIS_LOOK,
    space: 36,
    values: (_plot, ticks) => ticks.map(format),
    size: (_plot, labels: string[] | null) =>
      Math.max(36, ...(labels ?? []).map((label) => label.length * CHARACTER_PX + 12)),
  };
}
