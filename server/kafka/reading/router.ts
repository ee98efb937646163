import { isWeirError, WeirError } from "@/lib/errors";
import { type Cluster, type ClusterView, topicIn } from "@/server/kafka/cluster";
import {
  Code,
  hasCode,
  isTransient,
  KafkaError,
  leaderError,
  orThrow,
  thePartition,
  theTopic,
} from "@/server/kafka/errors";
import type { Pool } from "@/server/kafka/network/connection";
import { listOffsetsOrErrors } from "@/server/kafka/offsets";
import { Backoff } from "@/server/kafka/retry";
import type { PartitionFeed } from "./partition-feed";

/** Finds each feed's leader, and after a failed fetch decides whether to look again or give up. */
export class Router {
  private readonly busy = new Set<PartitionFeed>();

  constructor(
    private readonly cluster: Cluster,
    private readonly pool: Pool,
    private readonly onChange: () => void,
  ) {}

  /** Looks up, in one request, the feeds that have no leader and are not being seen to. */
  async route(feeds: PartitionFeed[]): Promise<void> {
    const lost = feeds.filter((feed) => !feed.route && !this.busy.has(feed));
    if (lost.length === 0) return;
    for (const feed of lost) this.busy.add(feed);
    const view = this.cluster.look(lost.map(({ topic }) => topic));
    await Promise.all(
      lost.map(async (feed) => {
        try {
          feed.route = this.routeOf(feed, await view);
          this.release(feed);
        } catch (error) {
          await this.recover(feed, error);
        }
      }),
    );
  }

  async recover(feed: PartitionFeed, error: unknown): Promise<void> {
    feed.route = undefined;
    this.busy.add(feed);
    const cause = hasCode(error, Code.offsetOutOfRange)
      ? await this.explainOutOfRange(feed).catch((failure: unknown) => failure)
      : error;
    feed.backoff ??= new Backoff();
    if (!isTransient(cause) || !(await feed.backoff.pause())) feed.fail(cause);
    this.release(feed);
  }

  private release(feed: PartitionFeed): void {
    this.busy.delete(feed);
    this.onChange();
  }

  private routeOf(feed: PartitionFeed, view: ClusterView): PartitionFeed["route"] {
    const topic = topicIn(view, feed.topic);
    if (hasCode(topic, Code.unknownTopicOrPartition)) {
      throw new WeirError("not-found", `The ${theTopic(feed.topic)} has been deleted.`);
    }
    if (isWeirError(topic)) throw topic;
    if (topic.id !== feed.topicId) {
      throw new WeirError(
        "conflict",
        `The ${theTopic(feed.topic)} was deleted and created again, so earlier positions do not apply to it.`,
      );
    }
    return {
      leader: this.pool.to(orThrow(this.cluster.leaderOf(topic, feed.partition))),
      leaderEpoch: topic.partitions[feed.partition]?.leaderEpoch ?? -1,
    };
  }

  /** The broker's error gives no bounds, so they are asked for. */
  private async explainOutOfRange(feed: PartitionFeed): Promise<WeirError> {
    const position = feed.queue.fetchOffset;
    const bounds = await Promise.all([
      listOffsetsOrErrors(this.cluster, [feed], "earliest"),
      listOffsetsOrErrors(this.cluster, [feed], "end"),
    ]);
    const [earliest = 0, end = 0] = bounds.flat().map((bound) => orThrow(bound));
    // In range after all: a new leader was still catching up.
    if (earliest <= position && position <= end) return leaderError(Code.leaderNotAvailable, feed);

    const place = `Position ${position} in ${thePartition(feed)}`;
    const holds =
      earliest === end
        ? `is empty and continues at offset ${end}`
        : `now holds offsets ${earliest} to ${end - 1}`;
    const lost = earliest - position;
    const message =
      lost > 0
        ? `${place} has expired: the log ${holds}, so ${lost} ${lost === 1 ? "offset was" : "offsets were"} lost.`
        : `${place} lies past the end of the log, which ${holds}.`;
    return new KafkaError(Code.offsetOutOfRange, "conflict", message);
  }
}
