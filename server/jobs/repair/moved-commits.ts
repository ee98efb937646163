import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset } from "@/server/kafka/types";
import {
  byPartition,
  checkpointOf,
  encodeCheckpoint,
  totalCounts,
} from "@/server/runtime/checkpoint";
import type { Leg } from "./plan-move";
import { generationIn } from "./read-position";

/** A commit for every partition, moved or not: Kafka may have forgotten them all. */
export function movedCommits(
  legs: Leg[],
  before: CommittedOffset[],
  owner: string,
): CommittedOffset[] {
  const committed = byPartition(before);
  return legs.map((leg) => {
    const { topic, partition, topicId, after: offset } = leg;
    const carried =
      leg.trouble === "recreated"
        ? inNewTopic(
            partition,
            before.filter((commit) => commit.topic === topic),
          )
        : checkpointOf(committed.get(partitionKey(leg)));
    return { topic, partition, offset, metadata: encodeCheckpoint({ owner, ...carried, topicId }) };
  });
}

function inNewTopic(partition: number, oldCommits: CommittedOffset[]) {
  const counts = totalCounts(oldCommits);
  const generations = oldCommits.flatMap((commit) => generationIn(commit) ?? []);
  // A job that has read nothing has no generation yet, and works it out from the table.
  const hasGeneration = generations.length > 0 || counts.read > 0;
  return {
    // The new topic may have fewer partitions, but it has a first.
    counts: partition === 0 ? counts : undefined,
    state: hasGeneration ? String(Math.max(0, ...generations) + 1) : undefined,
  };
}
