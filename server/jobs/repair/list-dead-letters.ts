import { kindOf } from "@/lib/errors";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import type { DeadLetter } from "@/lib/schemas/jobs";
import { describePayload } from "@/server/formats/payload";
import { describeTopics } from "@/server/kafka/admin";
import { readRanges } from "@/server/kafka/read-range";
import type { KafkaRecord } from "@/server/kafka/types";
import { readDeadLetter } from "@/server/runtime/dead-letters";
import { partitionsOf, requireOffsets } from "@/server/runtime/positions";
import type { JobContext } from "@/server/jobs/job-context";

const NEWEST = 200;
const SHOWN_BYTES = 16 * 1024;

export async function listDeadLetters(
  { store, cluster }: JobContext,
  name: string,
): Promise<DeadLetter[]> {
  const { createdAt } = store.get(name);
  const topics = await describeTopics(cluster, [deadLetterTopicOfJob(name)]).catch(
    (error: unknown) => {
      if (kindOf(error) === "not-found") return [];
      throw error;
    },
  );
  // An earlier job of this name may have left its own.
  const [starts, ends] = await Promise.all([
    requireOffsets(cluster, partitionsOf(topics), createdAt),
    requireOffsets(cluster, partitionsOf(topics), "stable"),
  ]);
  const ranges = ends
    .map((end, index) => ({
      ...end,
      from: Math.max(starts[index]?.offset ?? 0, end.offset - NEWEST),
      to: end.offset,
    }))
    .filter(({ from, to }) => from < to);

  // By key, since a replay repeats a dead letter until the topic is compacted.
  const letters = new Map<string, DeadLetter>();
  for await (const read of readRanges(cluster, ranges)) {
    if ("error" in read) throw read.error;
    for (const record of read.records) letters.set(String(record.key), describe(record));
  }
  return [...letters.values()].reverse();
}

function describe(record: KafkaRecord): DeadLetter {
  const letter = readDeadLetter(record);
  const show = (bytes: Buffer | null) => describePayload(bytes, SHOWN_BYTES);
  return {
    ...letter,
    setAsideAt: record.timestamp,
    key: show(letter.key),
    value: show(record.value),
    headers: letter.headers.map(({ name, value }) => ({ name, value: show(value) })),
  };
}
