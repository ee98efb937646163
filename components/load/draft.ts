import { JobSpec } from "@/lib/schemas/job-spec";
import { withDestination, withSource } from "./change-spec";

/** The schema's defaults. The names here only let it parse, and are replaced. */
const DEFAULTS = JobSpec.parse({
  name: "job",
  source: { topics: ["topic"] },
  destination: { type: "table", table: "table" },
});

const BLANK = withDestination(withSource({ ...DEFAULTS, name: "" }, { topics: [] }), { table: "" });

/** The first topic, or else the words of the pattern. */
function subjectOf({ topics, pattern }: JobSpec["source"]): string {
  if (topics[0] !== undefined) return topics[0];
  if (pattern === undefined) return "";
  const words = pattern.replace(/\\[a-z]|\[[^\]]*\]|\{[^}]*\}/gi, " ").match(/[a-z\d]+/gi);
  return words?.join("-") ?? "topics";
}

/** Neither name can start with punctuation, and both are shorter than a topic's. */
function namesFor(source: JobSpec["source"]) {
  const subject = subjectOf(source).replace(/^[._-]+/, "");
  return {
    job: subject.slice(0, 100),
    table: subject.toLowerCase().replace(/\W/g, "_").slice(0, 63),
  };
}

/** The job's and the table's names follow the topics until the user types others. */
export function withTopics(
  spec: JobSpec,
  change: Partial<Pick<JobSpec["source"], "topics" | "pattern">>,
): JobSpec {
  const changed = withSource(spec, change);
  const [before, after] = [namesFor(spec.source), namesFor(changed.source)];
  const { table } = spec.destination;
  return withDestination(
    { ...changed, name: spec.name === before.job ? after.job : spec.name },
    { table: table === before.table ? after.table : table },
  );
}

/** A spec with nothing chosen but its topic. Like any draft, it need not be valid yet. */
export const draftFor = (topic: string | null) =>
  withTopics(BLANK, { topics: topic ? [topic] : [] });

export const hasTopics = ({ source }: JobSpec) =>
  source.topics.length > 0 || source.pattern !== undefined;

/** A new table can delete rows only once it has a key of the records' own. */
export const lacksKeyToDeleteBy = ({ source, destination }: JobSpec) =>
  source.tombstones === "delete" && destination.key === undefined;

/** Until it has that key, it is previewed without deletes, so that there are columns to choose. */
export const asNewTable = (spec: JobSpec) =>
  lacksKeyToDeleteBy(spec) ? withSource(spec, { tombstones: "skip" }) : spec;

/** For when the fields or the table become others, to which the choices no longer apply. */
export const withoutMapping = (spec: JobSpec) =>
  withDestination(spec, {
    key: undefined,
    columns: undefined,
    ignore: undefined,
    eventTime: undefined,
  });

/** Takes from `settings` all that says how a job runs and has no bearing on its rows. */
export function withRunSettings(spec: JobSpec, settings: JobSpec): JobSpec {
  const { name, batch, maxRecordsPerSecond, source, destination } = settings;
  return withDestination(
    withSource({ ...spec, name, batch, maxRecordsPerSecond }, { start: source.start }),
    { acceptDuplicates: destination.acceptDuplicates },
  );
}

/** The part of a spec that a preview depends on. Looking stores nothing, so it needs no key. */
export const previewedPartOf = (spec: JobSpec) =>
  withRunSettings(spec, withDestination(DEFAULTS, { acceptDuplicates: true }));
