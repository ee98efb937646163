import { kindOf, WeirError } from "@/lib/errors";
import { describeOneTopic } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";
import { theTopic } from "@/server/kafka/errors";
import { groupBy } from "@/server/kafka/protocol/by-topic";
import type { NewRecord, TopicInfo, TopicPartition } from "@/server/kafka/types";
import { partitionForKey } from "./murmur2";

/** One partition's share of a send, and how far it has got. */
export interface Parcel extends TopicPartition {
  records: NewRecord[];
  /** Each record's place in the send. */
  places: number[];
  /** The offsets of the records written so far. */
  offsets: number[];
}

/** Short, so that added partitions and re-created topics are noticed without any error. */
const TOPIC_FRESH_FOR_MS = 1000;

/** Sorts records into partitions, by a briefly cached description of each topic. */
export class Partitioner {
  private readonly topics = new Map<string, TopicInfo>();
  private expiresAt = 0;
  /** Starts anywhere, so that short-lived producers do not all favour partition 0. */
  private turn = Math.floor(Math.random() * 2 ** 20);

  constructor(private readonly cluster: Cluster) {}

  async describe(name: string): Promise<TopicInfo> {
    const topic = this.topics.get(name) ?? (await describeOneTopic(this.cluster, name));
    this.topics.set(name, topic);
    return topic;
  }

  forget(name: string): void {
    this.topics.delete(name);
  }

  /** Checks every record before any is written. */
  async sort(records: NewRecord[]): Promise<Parcel[]> {
    if (performance.now() > this.expiresAt) {
      this.topics.clear();
      this.expiresAt = performance.now() + TOPIC_FRESH_FOR_MS;
    }
    const parcels: Parcel[][] = [];
    for (const [name, places] of groupBy(records.keys(), (place) => records[place]?.topic ?? "")) {
      try {
        parcels.push(this.sortTopic(await this.describe(name), records, places));
      } catch (error) {
        // The partition that was missing may be newer than the cached description.
        if (kindOf(error) !== "invalid") throw error;
        this.forget(name);
        parcels.push(this.sortTopic(await this.describe(name), records, places));
      }
    }
    return parcels.flat();
  }

  private sortTopic(topic: TopicInfo, records: NewRecord[], places: number[]): Parcel[] {
    const count = topic.partitions.length;
    const online = topic.partitions.filter(({ leader }) => leader !== null);
    const byPartition = groupBy(places, (place) => {
      const { partition, key, timestamp } = records[place] as NewRecord;
      if (timestamp !== undefined && !(Number.isSafeInteger(timestamp) && timestamp >= 0)) {
        throw new WeirError(
          "invalid",
          `Record ${place + 1} has the timestamp ${timestamp}. Give whole milliseconds since 1970.`,
        );
      }
      if (partition === undefined) {
        if (key) return partitionForKey(key, count);
        return online[this.turn++ % online.length]?.partition ?? 0;
      }
      if (topic.partitions[partition]) return partition;
      throw new WeirError(
        "invalid",
        `Record ${place + 1} names partition ${partition}, but ${theTopic(topic.name)} has ` +
          `${count === 1 ? "only partition 0" : `partitions 0 to ${count - 1}`}. Choose one that exists.`,
      );
    });
    return [...byPartition].map(([partition, own]) => ({
      topic: topic.name,
      partition,
      records: own.map((place) => records[place] as NewRecord),
      places: own,
      offsets: [],
    }));
  }
}
