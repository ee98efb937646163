import type { TopicInfo } from "@/server/kafka/admin";
import type { TopicPartition } from "@/server/kafka/types";
import { partitionsOf } from "./positions";

/** Groups partitions into tasks: those of one stage that share a number, in the stage's order. */
export function tasksOf<T extends TopicPartition>(
  stages: string[][],
  partitions: T[],
): [T, ...T[]][] {
  return stages.flatMap((topics) => {
    const tasks = new Map<number, [T, ...T[]]>();
    for (const topic of topics) {
      for (const place of partitions.filter((candidate) => candidate.topic === topic)) {
        const task = tasks.get(place.partition);
        if (task) task.push(place);
        else tasks.set(place.partition, [place]);
      }
    }
    return [...tasks.values()];
  });
}

/** Deals whole tasks out to the members in turn. */
export function assignTasks(
  stages: string[][],
  memberIds: string[],
  topics: TopicInfo[],
): Map<string, TopicPartition[]> {
  const tasks = tasksOf(stages, partitionsOf(topics));
  return new Map(
    memberIds
      .toSorted()
      .map((id, turn) => [
        id,
        tasks.filter((_, index) => index % memberIds.length === turn).flat(),
      ]),
  );
}
