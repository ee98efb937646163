import "uplot/dist/uPlot.min.css";
import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import { formatCompact, formatMeasure } from "@/lib/format/numbers";
import type { ChartData } from "./chart-data";
import { CursorLabel } from "./cursor-label";
import { Legend } from "./legend";
import { plotOptions } from "./plot-options";

function columnsOf({ x, series }: ChartData): uPlot.AlignedData {
  const places = x.kind === "category" ? x.labels.map((_, index) => index) : x.values;
  return [places, ...series.map(({ values }) => values)];
}

/** The console's one chart: lines over time or numbers, bars over categories. */
export function Chart({
  label,
  data,
  format,
  height = 180,
  fromZero = false,
  crosshairGroup,
}: {
  label: string;
  data: ChartData;
  /** Writes a value with its unit. Must be the same function at every render. */
  format?: (value: number) => string;
  height?: number;
  fromZero?: boolean;
  /** Charts of one group share their crosshair. */
  crosshairGroup?: string;
}) {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(data);
  const [plot, setPlot] = useState<uPlot | null>(null);
  const [cursor, setCursor] = useState<number | null>(null);
  const [hidden, setHidden] = useState<string[]>([]);

  useEffect(() => {
    latest.current = data;
  }, [data]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new shape needs a new plot
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const options = plotOptions({
      current: () => latest.current,
      formatTick: format ?? formatCompact,
      fromZero,
      crosshairGroup,
      onCursor: setCursor,
    });
    const size = () => ({ width: element.clientWidth, height });
    const created = new uPlot({ ...options, ...size() }, columnsOf(latest.current), element);
    setPlot(created);

    const resizes = new ResizeObserver(() => created.setSize(size()));
    resizes.observe(element);
    const themeChanges = new MutationObserver(() => created.redraw());
    themeChanges.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => {
      resizes.disconnect();
      themeChanges.disconnect();
      created.destroy();
    };
  }, [data.x.kind, data.series.length, format, fromZero, crosshairGroup, height]);

  useEffect(() => {
    if (!plot?.root.isConnected) return;
    plot.setData(columnsOf(data));
    data.series.forEach((series, index) => {
      const show = !hidden.includes(series.label);
      if (plot.series[index + 1]?.show !== show) plot.setSeries(index + 1, { show });
    });
  }, [plot, data, hidden]);

  const toggle = (series: string) =>
    setHidden(hidden.includes(series) ? hidden.filter((it) => it !== series) : [...hidden, series]);

  return (
    <figure aria-label={label} className="relative min-w-0">
      <div ref={host} style={{ height }} className="overflow-hidden" />
      {cursor !== null && <CursorLabel x={data.x} index={cursor} />}
      <Legend
        data={data}
        cursor={cursor}
        format={format ?? formatMeasure}
        hidden={hidden}
        onToggle={toggle}
      />
    </figure>
  );
}
