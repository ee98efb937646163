import type { Source } from "@/server/ingest/pipeline";
import type { KafkaRecord, NewRecord } from "@/server/kafka/types";
import { clearedDeadLetter, deadLetterRecord } from "@/server/runtime/dead-letters";

/** Clears the dead letter of this record. */
export function tombstoneFor(job: string, source: Source, record: KafkaRecord): NewRecord {
  const letter = { ...source, record, reason: "", problem: "", field: null };
  return clearedDeadLetter(job, deadLetterRecord(job, letter).key);
}
