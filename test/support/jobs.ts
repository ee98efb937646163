import { onTestFinished } from "vitest";
import { deadLetterTopicOfJob, groupOfJob, JobSpec } from "@/lib/schemas/job-spec";
import { Database } from "@/server/database/database";
import { openIngest } from "@/server/ingest/ingest-program";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { describeTopics } from "@/server/kafka/admin";
import { fetchCommitted } from "@/server/kafka/groups";
import { createLogger } from "@/server/logger";
import { totalCounts } from "@/server/runtime/checkpoint";
import { readDeadLetter } from "@/server/runtime/dead-letters";
import { JobMeter } from "@/server/runtime/job-meter";
import { runJob } from "@/server/runtime/run-job";
import { readAll } from "./kafka";
import { uniqueName } from "./servers";

export const silentLog = createLogger("silent");

/** Options for `expect.poll` and `vi.waitFor` that suit real servers on a busy machine. */
export const PATIENTLY = { timeout: 45_000, interval: 100 };

export const specFor = (topic, table, { source, destination, ...rest } = {}) => ({
  name: uniqueName("job"),
  source: { topics: [topic], ...source },
  destination: { type: "table", table, ...destination },
  ...rest,
});

/** Runs a program in this process until it ends, is stopped, or the test ends. */
export function startProgram(cluster, open, options = {}) {
  const meter = new JobMeter(silentLog);
  const stopping = new AbortController();
  const ended = runJob({ cluster, open, meter, signal: stopping.signal, ...options });
  ended.catch(() => {});
  const stop = () => {
    stopping.abort();
    return ended;
  };
  onTestFinished(() =>
    stop().then(
      () => {},
      () => {},
    ),
  );
  return { ended, stop, report: () => meter.takeReport() };
}

/** As `weir run` does it. */
export async function startIngest(cluster, url, input, options = {}) {
  const environment = { cluster, database: new Database(url), note: options.note };
  const { spec } = await prepareIngest(JobSpec.parse(input), environment, options).catch(
    async (error) => {
      await environment.database.close();
      throw error;
    },
  );
  return startProgram(cluster, () => openIngest(spec, environment), options);
}

export async function ingestToEnd(cluster, url, input, options = {}) {
  await (await startIngest(cluster, url, input, { toEnd: true, ...options })).ended;
  return countsOf(cluster, input);
}

export const countsOf = async (cluster, { name }) =>
  totalCounts(await fetchCommitted(cluster, groupOfJob(name)));

export async function deadLettersOf(cluster, { name }) {
  const [topic] = await describeTopics(cluster, [deadLetterTopicOfJob(name)]);
  const records = await readAll(cluster, topic);
  return records.map(readDeadLetter);
}
