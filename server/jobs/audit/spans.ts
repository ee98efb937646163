import { WeirError } from "@/lib/errors";
import { plural } from "@/lib/format/numbers";
import type { AuditRange } from "@/lib/schemas/audit";
import { readProgress } from "@/server/jobs/job-progress";
import { generationIn } from "@/server/jobs/repair/read-position";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import type { OffsetQuery } from "@/server/kafka/offsets";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { readRange } from "@/server/kafka/read-range";
import { Reader } from "@/server/kafka/reader";
import type { KafkaRecord } from "@/server/kafka/types";
import { byPartition, checkpointOf } from "@/server/runtime/checkpoint";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";
import type { Audit } from "./audit";
import type { OriginRange } from "./audited-table";

const CHUNK_LIMITS = { maxRecords: 5000, maxBytes: 2 * 2 ** 20 };

/** The part of a range that one partition holds and the job has committed. */
export interface Span extends OriginRange {
  topicId: string;
  earliest: number;
  /** The job's position; null when it has none in this partition. */
  position: number | null;
  /** Where committed records end. */
  end: number;
  /** The job's position is in a topic of this name that was since deleted. */
  isRecreated: boolean;
}

export async function spansOf(audit: Audit, range: AuditRange): Promise<Span[]> {
  const { job, pipeline } = audit;
  const { cluster } = audit.context;
  refuseBackwards(range);
  const places = await placesOf(audit, range);
  const commits = byPartition((await readProgress(cluster, job.spec, job.positions)).commits);
  const offsetsAt = async (at: OffsetQuery | undefined) =>
    at === undefined ? [] : (await requireOffsets(cluster, places, at)).map(({ offset }) => offset);
  const [earliests, ends, starts, stops] = await Promise.all([
    offsetsAt("earliest"),
    offsetsAt("stable"),
    offsetsAt(range.since ? Date.parse(range.since) : startTimeOf(audit, range)),
    offsetsAt(range.until ? Date.parse(range.until) : undefined),
  ]);
  const generations = new Map<string, number>();
  for (const topic of new Set(places.map((place) => place.topic))) {
    const ofTopic = [...commits.values()].filter((commit) => commit.topic === topic);
    const committed = ofTopic.flatMap((commit) => generationIn(commit) ?? []);
    // The job's own word comes first: the pipeline infers it from rows, which may be damaged.
    const generation =
      committed.length > 0 ? Math.max(...committed) : await pipeline.generationOf(topic);
    generations.set(topic, generation);
  }

  return places.map((place, index) => {
    const commit = commits.get(partitionKey(place));
    const isRecreated = (checkpointOf(commit)?.topicId ?? place.topicId) !== place.topicId;
    const position = commit && !isRecreated ? commit.offset : null;
    const [earliest = 0, end = 0] = [earliests[index], ends[index]];
    const from = Math.max(earliest, starts[index] ?? 0, Number(range.firstOffset ?? 0));
    const stop = Math.min(stops[index] ?? end, Number(range.lastOffset ?? end) + 1);
    const to = Math.max(from, Math.min(stop, end, position ?? 0));
    const generation = generations.get(place.topic) ?? 0;
    return { ...place, generation, from, to, earliest, position, end, isRecreated };
  });
}

/** Unless a range says otherwise, it leaves out what the job was never meant to read. */
export function startTimeOf({ job }: Audit, range: AuditRange): number | undefined {
  const { start } = job.spec.source;
  if (start === "earliest" || range.since || range.firstOffset) return undefined;
  return start === "latest" ? job.createdAt : Date.parse(start);
}

function refuseBackwards({ since, until, firstOffset, lastOffset }: AuditRange): void {
  const isBackwards =
    (since && until && Date.parse(since) >= Date.parse(until)) ||
    Number(firstOffset) > Number(lastOffset);
  if (isBackwards)
    throw new WeirError("invalid", "The range ends before it starts. Swap its ends.");
}

async function placesOf({ context, pipeline }: Audit, { topic, partition }: AuditRange) {
  const topics = await pipeline.topics();
  if (topic !== undefined && !topics.includes(topic)) {
    throw new WeirError(
      "invalid",
      `The job does not read \`${topic}\`. Choose one of its topics: ${topics.join(", ")}.`,
    );
  }
  const all = partitionsOf(await describeTopics(context.cluster, topic ? [topic] : topics));
  const places = all.filter((place) => (partition ?? place.partition) === place.partition);
  if (places.length > 0 || partition === undefined) return places;
  throw new WeirError("invalid", `There is no partition ${partition}. Partitions count from 0.`);
}

export const lengthOf = (spans: { from: number; to: number }[]) =>
  spans.reduce((sum, { from, to }) => sum + to - from, 0);

/** What the spans leave out of the range that was asked for. */
export function notesOn(audit: Audit, range: AuditRange, spans: Span[]): string[] {
  const startTime = startTimeOf(audit, range);
  const cutShort = spans.filter(({ to, position, end }) => to >= (position ?? 0) && to < end);
  const unread = cutShort.reduce((sum, { to, end }) => sum + end - to, 0);
  return [
    startTime !== undefined &&
      `The job starts at ${new Date(startTime).toISOString()}, so earlier records are left out. Give a first offset to include them.`,
    unread > 0 &&
      `The range stops at the job's position, with ${plural(unread, "offset")} after it.`,
  ].filter((note) => typeof note === "string");
}

/** One partition's records, in chunks that are small enough to map and look up at once. */
export async function* chunksOf(
  cluster: Cluster,
  range: OriginRange & { topicId: string },
  signal?: AbortSignal,
): AsyncGenerator<KafkaRecord[]> {
  signal?.throwIfAborted();
  const reader = new Reader(cluster);
  const close = () => reader.close();
  signal?.addEventListener("abort", close);
  try {
    for await (const records of readRange(reader, range, CHUNK_LIMITS)) {
      signal?.throwIfAborted();
      yield records;
    }
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}

export const offsetAfter = (records: KafkaRecord[]) => (records.at(-1)?.offset ?? -1) + 1;

export async function earliestOf(cluster: Cluster, range: OriginRange): Promise<number> {
  const [earliest] = await requireOffsets(cluster, [range], "earliest");
  return earliest?.offset ?? 0;
}
