import { WeirError } from "@/lib/errors";
import { deadLetterTopicOfJob, groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import { Database, noDatabase } from "@/server/database/database";
import { openIngest } from "@/server/ingest/ingest-program";
import { prepareIngest, refuseRecreatedTopics } from "@/server/ingest/prepare-ingest";
import { readProgress } from "@/server/jobs/job-progress";
import { Cluster } from "@/server/kafka/cluster";
import { fetchCommitted } from "@/server/kafka/groups";
import { createLogger } from "@/server/logger";
import { totalCounts } from "@/server/runtime/checkpoint";
import { JobMeter } from "@/server/runtime/job-meter";
import { workerIdOf } from "@/server/runtime/local-members";
import { runJob } from "@/server/runtime/run-job";
import { sleep } from "@/server/waiting";
import { type Invocation, say } from "./command";
import { readJobFile } from "./read-job-file";
import { kafkaSettingsOf } from "./settings";

const PROGRESS_EVERY_MS = 2000;

const count = (value: number) => Math.round(value).toLocaleString("en-US");

export async function run({
  settings,
  flags,
  operands: [file = ""],
  signal,
}: Invocation): Promise<void> {
  const [wanted, ...others] = await readJobFile(file, process.env);
  if (!wanted || others.length > 0) {
    throw new WeirError(
      "invalid",
      `${file} holds several jobs, and weir run takes one. Give each its own file, or use weir apply.`,
    );
  }
  const cluster = new Cluster(kafkaSettingsOf(settings), { clientId: workerIdOf(process.pid) });
  const { databaseUrl } = settings;
  if (!databaseUrl) throw noDatabase();
  const log = createLogger(settings.logLevel).child({ job: wanted.name });
  const positions = {
    adoptPositions: flags["adopt-positions"] === true,
    acceptLoss: flags["accept-loss"] === true,
  };
  const toEnd = flags["to-end"] === true;

  // A wrong address fails here, at once. From then on, an outage is waited out.
  const meter = new JobMeter(log);
  const environment = {
    cluster,
    database: new Database(databaseUrl),
    note: meter.note.bind(meter),
  };
  if (!positions.acceptLoss) await refuseRecreatedTopics(wanted, environment);
  const { spec } = await prepareIngest(wanted, environment, positions);

  const ended = new AbortController();
  void showProgress(cluster, spec, meter, ended.signal);
  const open = () => openIngest(spec, environment);
  const ending = await runJob({ cluster, open, meter, signal, toEnd, ...positions }).finally(() =>
    ended.abort(),
  );

  if (ending === "complete") say(await summary(cluster, spec));
  else if (toEnd)
    throw new WeirError("conflict", "Stopped before the end. Run it again to continue.");
}

async function showProgress(
  cluster: Cluster,
  spec: JobSpec,
  meter: JobMeter,
  ended: AbortSignal,
): Promise<void> {
  let lastLine = "";
  for (let since = performance.now(); ; ) {
    await sleep(PROGRESS_EVERY_MS, ended);
    const lag = (await readProgress(cluster, spec).catch(() => null))?.lag ?? null;
    if (ended.aborted) return;

    const { state, reason, work } = meter.takeReport();
    const rate =
      work.reduce((sum, { rows }) => sum + rows, 0) / ((performance.now() - since) / 1000);
    since = performance.now();
    const figures = `${count(rate)} rows/s, lag ${lag === null ? "unknown" : count(lag)}`;
    const line = `${spec.name}: ${state}, ${figures}${reason ? `. ${reason}` : ""}`;
    if (line !== lastLine) say(line);
    lastLine = line;
  }
}

async function summary(cluster: Cluster, { name }: JobSpec): Promise<string> {
  const { read, written, deadLetters, skipped } = totalCounts(
    await fetchCommitted(cluster, groupOfJob(name)),
  );
  const where = deadLetters > 0 ? ` (in the topic ${deadLetterTopicOfJob(name)})` : "";
  return `${name}: done. In all, ${count(read)} records read, ${count(written)} rows written, ${count(deadLetters)} dead letters${where}, ${count(skipped)} skipped.`;
}
