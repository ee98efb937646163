import { useMemo } from "react";
import { Chart } from "@/components/ui/chart/chart";
import { Section } from "@/components/ui/page";
import { formatMilliseconds } from "@/lib/format/numbers";
import type { JobMetrics } from "@/lib/schemas/jobs";

function panelsOf({ times, rowsPerSecond, lag, p50, p95, p99 }: JobMetrics) {
  const x = { kind: "time", values: times } as const;
  const latencies = Object.entries({ p50, p95, p99 }).map(([label, values]) => ({ label, values }));
  return [
    {
      title: "Throughput",
      note: "rows per second",
      data: { x, series: [{ label: "Rows/s", values: rowsPerSecond }] },
    },
    { title: "Lag", note: "records", data: { x, series: [{ label: "Lag", values: lag }] } },
    { title: "Batch latency", format: formatMilliseconds, data: { x, series: latencies } },
  ];
}

export function JobCharts({ metrics }: { metrics: JobMetrics }) {
  const panels = useMemo(() => panelsOf(metrics), [metrics]);
  return (
    <div className="grid gap-4 lg:grid-cols-2 xl:grid-cols-3 lg:max-xl:*:first:col-span-2">
      {panels.map(({ title, note, data, format }) => (
        <Section key={title} title={title} note={note} framed>
          <Chart
            label={`${title} chart`}
            data={data}
            format={format}
            height={200}
            fromZero
            crosshairGroup="job"
          />
        </Section>
      ))}
    </div>
  );
}
