import { isWeirError, type WeirError } from "@/lib/errors";
import { type Cluster, topicIn } from "./cluster";
import { asWeirError, Code, isTransient, leaderError } from "./errors";
import type { Address } from "./network/address";
import type { Connection } from "./network/connection";
import { byTopic, flatten, groupBy, partitionKey } from "./protocol/by-topic";
import { ListOffsets, READ_COMMITTED, READ_UNCOMMITTED } from "./protocol/record-requests";
import { Backoff } from "./retry";
import type { TopicPartition } from "./types";

/**
 * `stable` is where committed reads end; `end` also counts open transactions. A number is a time
 * in milliseconds, and finds the first record at or after it, or else the stable end.
 */
export type OffsetQuery = "earliest" | "stable" | "end" | number;

type Answers = Map<string, number | WeirError>;

const TIMESTAMPS = { earliest: -2, stable: -1, end: -1 };
const NO_SUCH_RECORD = -1;

/** In the order asked, with null for an unreadable partition. Throws if no broker answers. */
export async function listOffsets(
  cluster: Cluster,
  partitions: TopicPartition[],
  at: OffsetQuery,
): Promise<(number | null)[]> {
  const offsets = await listOffsetsOrErrors(cluster, partitions, at);
  return offsets.map((offset) => (isWeirError(offset) ? null : offset));
}

/** As `listOffsets`, with the reason in place of each null. */
export async function listOffsetsOrErrors(
  cluster: Cluster,
  partitions: TopicPartition[],
  at: OffsetQuery,
): Promise<(number | WeirError)[]> {
  // The end comes first: asked afterwards, it could lie past a record that has just arrived.
  const ends = typeof at === "number" ? await askUntilSettled(cluster, partitions, "stable") : null;
  const answers = await askUntilSettled(cluster, partitions, at);
  return partitions.map((partition) => {
    const key = partitionKey(partition);
    const answer = answers.get(key) === NO_SUCH_RECORD ? ends?.get(key) : answers.get(key);
    return answer ?? leaderError(Code.leaderNotAvailable, partition);
  });
}

async function askUntilSettled(cluster: Cluster, partitions: TopicPartition[], at: OffsetQuery) {
  const answers: Answers = new Map();
  const backoff = new Backoff();
  // A broker rejects a request that names a partition twice.
  let open = [...new Map(partitions.map((one) => [partitionKey(one), one])).values()];
  while (open.length > 0) {
    const led = await findLeaders(cluster, open, answers);
    const byLeader = groupBy(led, ({ leader }) => cluster.shared.to(leader));
    await Promise.all([...byLeader].map(([leader, own]) => askLeader(leader, own, at, answers)));
    open = led.filter((partition) => isTransient(answers.get(partitionKey(partition))));
    if (open.length > 0 && !(await backoff.pause())) break;
  }
  return answers;
}

/** An offline partition is answered at once, so that it does not hold up the rest. */
async function findLeaders(cluster: Cluster, partitions: TopicPartition[], answers: Answers) {
  const view = await cluster.look(partitions.map(({ topic }) => topic));
  const led: (TopicPartition & { leader: Address })[] = [];
  for (const { topic, partition } of partitions) {
    const info = topicIn(view, topic);
    const leader = isWeirError(info) ? info : cluster.leaderOf(info, partition);
    if (isWeirError(leader)) answers.set(partitionKey({ topic, partition }), leader);
    else led.push({ topic, partition, leader });
  }
  return led;
}

async function askLeader(
  leader: Connection,
  partitions: TopicPartition[],
  at: OffsetQuery,
  answers: Answers,
): Promise<void> {
  // Negative times have special meanings on the wire.
  const timestamp = typeof at === "number" ? Math.max(0, Math.ceil(at)) : TIMESTAMPS[at];
  try {
    const reply = await leader.send(ListOffsets, {
      replicaId: -1,
      isolation: at === "end" ? READ_UNCOMMITTED : READ_COMMITTED,
      topics: byTopic(partitions, ({ partition }) => ({ partition, timestamp })),
    });
    for (const one of flatten(reply.topics)) {
      const answer = one.error === Code.none ? one.offset : leaderError(one.error, one);
      answers.set(partitionKey(one), answer);
    }
  } catch (error) {
    for (const partition of partitions) answers.set(partitionKey(partition), asWeirError(error));
  }
}
