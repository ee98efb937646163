import { readFileSync } from "node:fs";
import { endpoints } from "@/lib/api/endpoints";
import { sleep } from "@/server/waiting";
import { canMeasureCpu, cpuSeconds } from "./cpu";
import { printRow, secondsTaken, verdict, whole } from "./figures";
import { jobFor, type Rig } from "./rig";
import { untilWritten } from "./throughput";

const BACKLOG = 10_000_000;
const SETTLE_MS = 30_000;
const IDLE_SECONDS = 60;

export async function measureFootprint(rig: Rig): Promise<void> {
  console.log(
    `\nFootprint: a backlog of ${whole(BACKLOG)} records, then ${IDLE_SECONDS} s idle with that job running`,
  );
  if (!canMeasureCpu) return printRow("not measured", "it reads /proc, which needs Linux");

  const topic = await rig.topicWith(BACKLOG);
  await rig.withTable(BACKLOG, (table) =>
    rig.withConsole(async ({ api, consolePid, workerPid }) => {
      await api.call(endpoints.createJob, { body: jobFor(topic, table) });
      const seconds = await secondsTaken(() => untilWritten(api, table, BACKLOG));
      const peak = peakMegabytes(workerPid);
      printRow(
        "worker's peak memory",
        `${whole(peak)} MB at ${whole(BACKLOG / seconds)} rows/s`,
        verdict(peak < 300, "300 MB"),
      );

      await sleep(SETTLE_MS);
      const used = () => cpuSeconds(consolePid) + cpuSeconds(workerPid);
      const before = used();
      await sleep(IDLE_SECONDS * 1000);
      const percent = (100 * (used() - before)) / IDLE_SECONDS;
      printRow(
        "idle console and worker",
        `${percent.toFixed(2)}% of a core`,
        verdict(percent < 1, "1%"),
      );
    }),
  );
}

function peakMegabytes(pid: number): number {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
