import type { TopicPartition } from "@/server/kafka/types";

export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Nests a flat list the way requests want it: topics, each with its partitions. */
export function byTopic<Item extends { topic: string }, Entry>(
  items: Item[],
  entryOf: (item: Item) => Entry,
): { topic: string; partitions: Entry[] }[] {
  const groups = groupBy(items, (item) => item.topic);
  return [...groups].map(([topic, group]) => ({ topic, partitions: group.map(entryOf) }));
}

/** The reverse of `byTopic`, for replies. */
export function flatten<Entry extends object>(
  topics: { topic: string; partitions: Entry[] }[],
): (Entry & { topic: string })[] {
  return topics.flatMap(({ topic, partitions }) => partitions.map((one) => ({ ...one, topic })));
}

/** A map key. No topic's name has a slash. */
export function partitionKey({ topic, partition }: TopicPartition): string {
  return `${topic}/${partition}`;
}
