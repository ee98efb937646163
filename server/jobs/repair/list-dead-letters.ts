import type { DeadLetter, DeadLetters } from "@/lib/schemas/repair";
import { describePayload } from "@/server/formats/payload";
import type { JobContext } from "@/server/jobs/job-context";
import { DeadLetterIndex } from "@/server/store/dead-letter-index";
import { endsWithin } from "@/server/waiting";
import { fetchLetters, type Letter, pageOf } from "./fetch-letters";
import { indexDeadLetters } from "./index-dead-letters";

const NEWEST = 200;
const LARGEST_GROUPS = 100;
const SHOWN_BYTES = 16 * 1024;
/** After this the reply is what is known so far, and the indexing goes on. */
const INDEX_WITHIN_MS = 2000;

export async function listDeadLetters(
  context: JobContext,
  name: string,
  group: number | undefined,
): Promise<DeadLetters> {
  const index = new DeadLetterIndex(context.sqliteStore, name);
  const indexing = indexDeadLetters(context, name);
  const isComplete = await endsWithin(indexing, INDEX_WITHIN_MS);
  if (isComplete) await indexing;

  const page = pageOf(index, group === undefined ? { all: true } : { group }, NEWEST);
  const letters = await fetchLetters(context.cluster, name, index, page);
  return {
    total: index.count({ all: true }),
    groups: index.groups(LARGEST_GROUPS),
    deadLetters: letters.map(describe),
    isComplete,
  };
}

function describe({ record, ...letter }: Letter): DeadLetter {
  const { topic, generation, partition, group, setAsideAt, reason, field } = letter;
  const show = (bytes: Buffer | null) => describePayload(bytes, SHOWN_BYTES);
  return {
    topic,
    generation,
    partition,
    offset: String(record.offset),
    group,
    setAsideAt,
    reason,
    field,
    key: show(record.key),
    value: show(record.value),
    headers: record.headers.map(({ name, value }) => ({ name, value: show(value) })),
  };
}
