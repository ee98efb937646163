import { WeirError } from "@/lib/errors";
import { deadLetterTopicOfJob, groupOfJob, type JobSpec } from "@/lib/schemas/job-spec";
import { displayName } from "@/server/database/table";
import { fetchCommitted } from "@/server/kafka/groups";
import { totalCounts } from "@/server/runtime/checkpoint";
import { type PositionOptions, refuseStrangers } from "@/server/runtime/positions";
import type { Plan } from "@/server/runtime/program";
import { type Survey, survey } from "./documents";
import { type IngestEnvironment, planOf } from "./ingest-program";
import { isOriginColumn } from "./origin";
import { sampleTopics } from "./sample";
import { TableDestination, type TableVersion } from "./table-destination";

/**
 * Checks a job before it runs, creates a missing table from a sample, and returns the spec with its
 * columns written out. With nothing to sample yet, the job creates the table from its first records.
 */
export async function prepareIngest(
  spec: JobSpec,
  { cluster, database, log }: IngestEnvironment,
  positions: PositionOptions = {},
): Promise<{ spec: JobSpec; plan: Plan }> {
  if (spec.source.topics.includes(deadLetterTopicOfJob(spec.name))) {
    throw new WeirError(
      "invalid",
      "A job cannot read its own dead letters, as it would never end. Give it another name.",
    );
  }
  const [records, { dialect }, commits] = await Promise.all([
    sampleTopics(cluster, spec.source.topics),
    database.server(),
    fetchCommitted(cluster, groupOfJob(spec.name)),
  ]);
  const table = await database.resolve(spec.destination.table);
  const plan = planOf(spec, table);
  refuseStrangers(plan, commits, positions);

  const destination = new TableDestination(database, dialect, table, spec.destination, log);
  if (totalCounts(commits).written > 0 && !(await destination.current())) throw destination.gone();
  const sample = survey(records, spec.destination.ignore);
  const version = await destination.settle(sample);
  if (version) refuseUnfilledKey(version, destination.settledSpec, sample);
  return { spec: { ...spec, destination: destination.settledSpec }, plan };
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
      !spec.columns?.some((column) => column.name === name),
  );
  if (!unfilled || sample.documents.length === 0) return;
  const fields = [...sample.fields.keys()].slice(0, 20).join(", ");
  throw new WeirError(
    "invalid",
    `No sampled record has a field for \`${unfilled.name}\`, which is in the key of ${displayName(table)}; they have ${fields}. Choose another table, or name the field in destination.columns.`,
  );
}
