import { messageOf } from "@/lib/errors";
import { groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import type { Counts } from "@/lib/schemas/jobs";
import { refreshTable } from "@/server/database/ddl";
import { displayName } from "@/server/database/table";
import { fetchCommitted } from "@/server/kafka/groups";
import { totalCounts } from "@/server/runtime/checkpoint";
import type { Plan, Program } from "@/server/runtime/program";
import { sleep } from "@/server/waiting";
import { type Note, tableGone } from "./destination/table-destination";
import { FieldWatch } from "./field-watch";
import { IngestTask } from "./ingest-task";
import { type IngestEnvironment, openPipeline, type Pipeline } from "./pipeline";
import { RateLimit } from "./rate-limit";

const RETENTION_EVERY_MS = 10 * 60_000;

const stagesOf = async (pipeline: Pipeline) => (await pipeline.topics()).map((topic) => [topic]);

export async function planOf(pipeline: Pipeline): Promise<Plan> {
  const { name, source } = pipeline.spec;
  return {
    job: name,
    owner: displayName(pipeline.place.id),
    stages: await stagesOf(pipeline),
    start:
      source.start === "earliest" || source.start === "latest"
        ? source.start
        : Date.parse(source.start),
    delivery: "idempotent",
  };
}

/** A new table would hold only the records from here on, and look complete. */
export async function refuseLostTable(pipeline: Pipeline, { written }: Counts): Promise<void> {
  if (written > 0 && !(await pipeline.current())) throw tableGone(pipeline.place);
}

/** The program takes over `database`, and closes it. */
export async function openIngest(
  spec: JobSpec,
  environment: IngestEnvironment & { missingFields?: string[] },
): Promise<Program> {
  const { cluster, database, note = () => {} } = environment;
  const pipeline = await openPipeline(spec, environment);
  await refuseLostTable(
    pipeline,
    totalCounts(await fetchCommitted(cluster, groupOfJob(spec.name))),
  );
  const plan = await planOf(pipeline);
  const rateLimit = spec.maxRecordsPerSecond ? new RateLimit(spec.maxRecordsPerSecond) : null;
  const flagged = new Set(environment.missingFields);
  const closing = new AbortController();
  if (spec.destination.retentionDays) void keepRemovingExpired(pipeline, note, closing.signal);

  return {
    plan,
    currentStages: spec.source.pattern === undefined ? undefined : () => stagesOf(pipeline),
    async openTask(context) {
      await refuseLostTable(pipeline, context.counts);
      return new IngestTask(pipeline, context, rateLimit, new FieldWatch(flagged, note));
    },
    async finish() {
      const version = await pipeline.current();
      if (!version) return;
      await refreshTable(database, version.table);
      if (await removeExpired(pipeline, note)) await refreshTable(database, version.table);
    },
    async close() {
      closing.abort();
      await database.close();
    },
  };
}

async function removeExpired(pipeline: Pipeline, note: Note): Promise<boolean> {
  const message = await (await pipeline.current())?.retention?.removeExpired(
    pipeline.place.database,
    Date.now(),
  );
  if (message) note({ kind: "retention", message });
  return Boolean(message);
}

/** Beside the tasks, since old rows expire while no records come. A failure does not stop the job. */
async function keepRemovingExpired(
  pipeline: Pipeline,
  note: Note,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await removeExpired(pipeline, note).catch((error: unknown) => {
      if (!signal.aborted)
        note({
          kind: "retention",
          message: `Expired rows could not be removed. ${messageOf(error)}`,
        });
    });
    await sleep(RETENTION_EVERY_MS, signal);
  }
}
