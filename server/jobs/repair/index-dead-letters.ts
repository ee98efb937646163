import { setImmediate } from "node:timers/promises";
import { kindOf } from "@/lib/errors";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import type { JobContext } from "@/server/jobs/job-context";
import { describeOneTopic } from "@/server/kafka/admin";
import { readRanges } from "@/server/kafka/read-range";
import type { KafkaRecord } from "@/server/kafka/types";
import { readDeadLetter } from "@/server/runtime/dead-letters";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";
import { DeadLetterIndex, type Sighting } from "@/server/store/dead-letter-index";
import { Turns } from "@/server/turns";
import { perJob } from "./per-job";

const LETTER_KEY = /^([\w.-]+)\/(\d{1,9})\/(\d{1,9})\/(\d{1,15})$/;
/** SQLite blocks, and the console has pages to serve. */
const RECORDS_PER_TURN = 2000;

const stateOf = perJob(() => ({ turns: new Turns(), followedCount: -1 }));

/** Brings the index up to the topic's end. It reads only what is new since the last time. */
export async function indexDeadLetters(
  context: JobContext,
  name: string,
): Promise<DeadLetterIndex> {
  const index = new DeadLetterIndex(context.sqliteStore, name);
  await stateOf(context, name).turns.run(() => catchUp(context, name, index));
  return index;
}

/** Indexes in the background, whenever the workers' count of dead letters has changed. */
export function followDeadLetters(context: JobContext, name: string, count: number): void {
  const state = stateOf(context, name);
  if (state.followedCount === count) return;
  state.followedCount = count;
  indexDeadLetters(context, name).catch((error: unknown) => {
    state.followedCount = -1;
    context.log.warn({ err: error, job: name }, "could not read the dead letters");
  });
}

async function catchUp({ store, cluster }: JobContext, name: string, index: DeadLetterIndex) {
  const { createdAt } = store.get(name);
  const topic = await describeOneTopic(cluster, deadLetterTopicOfJob(name)).catch(
    (error: unknown) => {
      if (kindOf(error) === "not-found") return null;
      throw error;
    },
  );
  const places = partitionsOf(topic ? [topic] : []);
  const topicId = topic?.id ?? null;
  if (index.bookmark().topicId !== topicId) {
    // An earlier job of this name may have left its own.
    const starts = await requireOffsets(cluster, places, createdAt);
    index.startOver({ topicId, readUpTo: starts.map(({ offset }) => offset) });
  }

  const [starts, ends] = await Promise.all([
    requireOffsets(cluster, places, "earliest"),
    requireOffsets(cluster, places, "stable"),
  ]);
  const saved = index.bookmark().readUpTo;
  const readUpTo = starts.map(({ partition, offset }) => Math.max(offset, saved[partition] ?? 0));
  const ranges = ends.map((end) => ({
    ...end,
    from: readUpTo[end.partition] ?? 0,
    to: end.offset,
  }));

  for await (const read of readRanges(cluster, ranges)) {
    if ("error" in read) throw read.error;
    for (let start = 0; start < read.records.length; start += RECORDS_PER_TURN) {
      if (store.get(name).createdAt !== createdAt) return;
      const records = read.records.slice(start, start + RECORDS_PER_TURN);
      readUpTo[read.partition] = (records.at(-1)?.offset ?? 0) + 1;
      const sightings = records.flatMap((record) => sightingOf(record, read.partition) ?? []);
      index.add(sightings, { topicId, readUpTo });
      await setImmediate();
    }
  }
}

/** Null for a record that Weir did not write. */
function sightingOf(record: KafkaRecord, letterPartition: number): Sighting | null {
  const { key, value, headers, offset: letterOffset, timestamp } = record;
  const [, topic, generation, partition, offset] = LETTER_KEY.exec(String(key)) ?? [];
  if (topic === undefined || (headers.length === 0 && value !== null)) return null;

  const letter =
    headers.length > 0 && readDeadLetter({ key, value, headers, offset: letterOffset, timestamp });
  return {
    origin: {
      topic,
      generation: Number(generation),
      partition: Number(partition),
      offset: Number(offset),
    },
    cause: letter ? { field: letter.field, problem: letter.problem } : null,
    letterPartition,
    letterOffset,
    bytes: headers.reduce((sum, header) => sum + (header.value?.length ?? 0), value?.length ?? 0),
  };
}
