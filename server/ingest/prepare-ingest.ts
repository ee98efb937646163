import { WeirError } from "@/lib/errors";
import { deadLetterTopicOfJob, groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import { displayName } from "@/server/database/table";
import { fetchCommitted } from "@/server/kafka/groups";
import { totalCounts } from "@/server/runtime/checkpoint";
import { type PositionOptions, refuseStrangers, withWayOn } from "@/server/runtime/positions";
import type { Plan } from "@/server/runtime/program";
import { findGeneration } from "./destination/generation";
import { withoutViewSuffix } from "./destination/live-view";
import type { TableVersion } from "./destination/table-version";
import { planOf, refuseLostTable } from "./ingest-program";
import { timeColumnBeside } from "./mapping/column-names";
import { isOriginColumn } from "./origin";
import { type IngestEnvironment, openPipeline } from "./pipeline";
import type { Survey } from "./shapes/survey";
import { requireTopics } from "./topics";

/**
 * Checks a job before it runs, creates a missing table from a sample, and returns the spec with its
 * columns written out. With nothing to sample yet, the job creates the table from its first records.
 */
export async function prepareIngest(
  spec: JobSpec,
  environment: IngestEnvironment,
  positions: PositionOptions = {},
): Promise<{ spec: JobSpec; plan: Plan }> {
  if (spec.source.topics.includes(deadLetterTopicOfJob(spec.name))) {
    throw new WeirError(
      "invalid",
      "A job cannot read its own dead letters, as it would never end. Give it another name.",
    );
  }
  const { cluster } = environment;
  const table = withoutViewSuffix(spec.destination.table);
  const [pipeline, commits] = await Promise.all([
    openPipeline({ ...spec, destination: { ...spec.destination, table } }, environment),
    fetchCommitted(cluster, groupOfJob(spec.name)),
    requireTopics(cluster, spec.source),
  ]);
  const plan = await planOf(pipeline);
  refuseStrangers(plan, commits, positions);
  await refuseLostTable(pipeline, totalCounts(commits));

  const { version, sample } = await pipeline.settle();
  if (version) refuseUnfilledKey(version, pipeline.spec.destination, sample);
  else if (sample.documents.length > 0) throw noRecordHasKey(spec, sample);
  return { spec: pipeline.spec, plan };
}

const fieldsIn = (sample: Survey) => [...sample.fields.keys()].slice(0, 20).join(", ");

function noRecordHasKey({ destination }: JobSpec, sample: Survey): WeirError {
  return new WeirError(
    "invalid",
    `No sampled record has a plain value for all of the key (${destination.key?.join(", ")}); they have ${fieldsIn(sample)}. Correct destination.key.`,
  );
}

/** Every record would be a dead letter, which most likely means the wrong table or topic. */
function refuseUnfilledKey(
  { table, key }: TableVersion,
  spec: JobSpec["destination"],
  sample: Survey,
): void {
  const unfilled = table.columns.find(
    ({ name, generatedFrom }) =>
      key.includes(name) &&
      !generatedFrom?.length &&
      !isOriginColumn(name) &&
      !spec.columns?.some(
        (column) => name === column.name || name === timeColumnBeside(column.name),
      ),
  );
  if (!unfilled || sample.documents.length === 0) return;
  throw new WeirError(
    "invalid",
    `No sampled record has a field for \`${unfilled.name}\`, which is in the key of ${displayName(table)}; they have ${fieldsIn(sample)}. Choose another table, or name the field in destination.columns.`,
  );
}

/**
 * Kafka drops a deleted topic's positions, so a runner with no copy of them learns from the table
 * that its topic was created again.
 */
export async function refuseRecreatedTopics(
  spec: JobSpec,
  environment: IngestEnvironment,
): Promise<void> {
  const { cluster, database } = environment;
  const pipeline = await openPipeline(spec, environment);
  const [version, commits] = await Promise.all([
    pipeline.current(),
    fetchCommitted(cluster, groupOfJob(spec.name)),
  ]);
  for (const topic of await pipeline.topics()) {
    if (!version || commits.some((commit) => commit.topic === topic)) continue;
    if (!(await findGeneration(cluster, database, version.table, topic)).isNew) continue;
    throw withWayOn(
      `The topic ${topic} was deleted and created again since ${displayName(version.table)} was loaded from it.`,
    );
  }
}
