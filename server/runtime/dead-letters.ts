import { kindOf } from "@/lib/errors";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import { createTopic } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import type { KafkaRecord, NewRecord, RecordHeader } from "@/server/kafka/types";
import type { SetAside } from "./program";

const REASON = "weir.reason";
const FIELD = "weir.field";
const PROBLEM = "weir.problem";
const KEY = "weir.key";
const TIMESTAMP = "weir.timestamp";
const IS_TOMBSTONE = "weir.tombstone";
/** Weir's headers come first, and the record's own follow them. */
const OWN_HEADERS = [REASON, FIELD, PROBLEM, KEY, TIMESTAMP, IS_TOMBSTONE];

/** Keyed by origin, so that a replay shows once. The value is the original, byte for byte. */
export function deadLetterRecord(job: string, letter: SetAside): NewRecord {
  const { record, reason, field, problem } = letter;
  return {
    topic: deadLetterTopicOfJob(job),
    key: keyOf(letter, record.offset),
    // Compaction would take a null value for the order to forget this dead letter.
    value: record.value ?? Buffer.alloc(0),
    headers: [
      { name: REASON, value: Buffer.from(reason) },
      { name: FIELD, value: field === null ? null : Buffer.from(field) },
      { name: PROBLEM, value: Buffer.from(problem) },
      { name: KEY, value: record.key },
      { name: TIMESTAMP, value: Buffer.from(String(record.timestamp)) },
      { name: IS_TOMBSTONE, value: Buffer.from(String(record.value === null)) },
      ...record.headers,
    ],
  };
}

/** Clears the dead letter of the record at this offset. */
export function clearedDeadLetter(job: string, source: LetterSource, offset: number): NewRecord {
  return { topic: deadLetterTopicOfJob(job), key: keyOf(source, offset), value: null };
}

type LetterSource = Pick<SetAside, "topic" | "generation" | "partition">;

function keyOf({ topic, generation, partition }: LetterSource, offset: number): Buffer {
  return Buffer.from(`${topic}/${generation}/${partition}/${offset}`);
}

export interface StoredDeadLetter {
  topic: string;
  generation: number;
  partition: number;
  offset: string;
  /** The original record's. */
  timestamp: number;
  problem: string;
  reason: string;
  field: string | null;
  key: Buffer | null;
  value: Buffer | null;
  headers: RecordHeader[];
}

export function readDeadLetter({ key, value, headers }: KafkaRecord): StoredDeadLetter {
  const [topic = "", generation, partition, offset = ""] = String(key).split("/");
  const own = (name: string) => headers.find((header) => header.name === name)?.value ?? null;
  return {
    topic,
    generation: Number(generation),
    partition: Number(partition),
    timestamp: Number(String(own(TIMESTAMP))),
    problem: String(own(PROBLEM)),
    offset,
    reason: String(own(REASON)),
    field: own(FIELD)?.toString() ?? null,
    key: own(KEY),
    value: String(own(IS_TOMBSTONE)) === "true" ? null : value,
    headers: headers.slice(OWN_HEADERS.length),
  };
}

export async function ensureDeadLetterTopic(cluster: Cluster, job: string): Promise<void> {
  const configs = {
    "cleanup.policy": "compact",
    // A record that was compressed, or in a topic with a raised limit, must still fit.
    "max.message.bytes": String(100 * 2 ** 20),
  };
  try {
    await createTopic(cluster, { name: deadLetterTopicOfJob(job), partitions: 1, configs });
  } catch (error) {
    if (kindOf(error) !== "conflict") throw error;
  }
}
