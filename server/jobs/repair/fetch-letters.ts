import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import type { LetterSelection } from "@/lib/schemas/repair";
import type { Source } from "@/server/ingest/pipeline";
import type { Cluster } from "@/server/kafka/cluster";
import { groupBy } from "@/server/kafka/protocol/by-topic";
import { readRanges } from "@/server/kafka/read-range";
import type { KafkaRecord } from "@/server/kafka/types";
import { readDeadLetter } from "@/server/runtime/dead-letters";
import type { DeadLetterIndex, IndexedLetter } from "@/server/store/dead-letter-index";

const PAGE_BYTES = 8 * 2 ** 20;
/** Reading through a gap of this many offsets costs less than another request. */
const LONGEST_GAP = 2000;

export interface Letter extends IndexedLetter {
  /** As the job read it. */
  record: KafkaRecord;
  reason: string;
  problem: string;
  field: string | null;
  setAsideAt: number;
}

export interface LetterBatch {
  source: Source;
  letters: Letter[];
  records: KafkaRecord[];
}

/** The selection's newest letters, as many as fit in memory at once, and always one. */
export function pageOf(
  index: DeadLetterIndex,
  selection: LetterSelection,
  limit: number,
  belowId?: number,
): IndexedLetter[] {
  let bytes = 0;
  return index.newest(selection, limit, belowId).filter((letter, place) => {
    bytes += letter.bytes;
    return place === 0 || bytes <= PAGE_BYTES;
  });
}

/** Reads the letters from their topic, in the order given. Those that are gone are left out. */
export async function fetchLetters(
  cluster: Cluster,
  job: string,
  index: DeadLetterIndex,
  wanted: IndexedLetter[],
): Promise<Letter[]> {
  const topic = { topic: deadLetterTopicOfJob(job), topicId: index.bookmark().topicId ?? "" };
  const ranges = spansOf(wanted).map((span) => ({ ...topic, ...span }));
  const byPlace = new Map(wanted.map((it) => [`${it.letterPartition}/${it.letterOffset}`, it]));

  const found = new Map<IndexedLetter, Letter>();
  for await (const read of readRanges(cluster, ranges)) {
    if ("error" in read) throw read.error;
    for (const stored of read.records) {
      const indexed = byPlace.get(`${read.partition}/${stored.offset}`);
      if (indexed) found.set(indexed, letterOf(indexed, stored));
    }
  }
  index.forget(wanted.filter((indexed) => !found.has(indexed)));
  return wanted.flatMap((indexed) => found.get(indexed) ?? []);
}

/** Splits letters as the job met them: by partition, and in the order of their offsets. */
export function bySource(letters: Letter[]): LetterBatch[] {
  const sorted = letters.toSorted((a, b) => a.offset - b.offset);
  const groups = groupBy(sorted, (it) => `${it.topic}/${it.generation}/${it.partition}`);
  return [...groups.values()].map((group) => {
    const { topic, generation, partition } = group[0] as Letter;
    const records = group.map(({ record }) => record);
    return { source: { topic, generation, partition }, letters: group, records };
  });
}

function spansOf(letters: IndexedLetter[]) {
  const spans: { partition: number; from: number; to: number }[] = [];
  const sorted = letters.toSorted(
    (a, b) => a.letterPartition - b.letterPartition || a.letterOffset - b.letterOffset,
  );
  for (const { letterPartition: partition, letterOffset: offset } of sorted) {
    const last = spans.at(-1);
    if (last?.partition === partition && offset - last.to <= LONGEST_GAP) last.to = offset + 1;
    else spans.push({ partition, from: offset, to: offset + 1 });
  }
  return spans;
}

function letterOf(indexed: IndexedLetter, stored: KafkaRecord): Letter {
  const { reason, problem, field, key, value, headers, timestamp } = readDeadLetter(stored);
  // Copies, since a view would keep the whole fetched batch in memory.
  const copy = (bytes: Buffer | null) => bytes && Buffer.from(bytes);
  const record = {
    offset: indexed.offset,
    timestamp,
    key: copy(key),
    value: copy(value),
    headers: headers.map((header) => ({ name: header.name, value: copy(header.value) })),
  };
  return { ...indexed, record, reason, problem, field, setAsideAt: stored.timestamp };
}
