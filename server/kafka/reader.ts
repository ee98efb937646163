import { WeirError } from "@/lib/errors";
import type { Cluster } from "./cluster";
import { closedError, thePartition } from "./errors";
import type { Connection, Pool } from "./network/connection";
import { groupBy, partitionKey } from "./protocol/by-topic";
import { fetchFeeds } from "./reading/fetch-feeds";
import { type Feed, type FeedOwner, type FeedStart, PartitionFeed } from "./reading/partition-feed";
import { Router } from "./reading/router";

export type { Slice, TakeLimits } from "./reading/batch-queue";
export type { Feed } from "./reading/partition-feed";

const DEFAULT_BUFFER_BYTES = 16 * 1024 * 1024;
const LARGEST_PORTION_BYTES = 2 * 1024 * 1024;
const LONG_POLL_MS = 5000;
const SHORT_POLL_MS = 10;
/** A full feed that was used this recently is expected to have room again soon. */
const ACTIVE_FOR_MS = 1000;

interface Poll {
  feeds: Set<PartitionFeed>;
  isLong: boolean;
  isCancelled: boolean;
}

/**
 * Reads committed records from any offsets, without a group, fetching ahead of its feeds with one
 * request in flight per broker.
 *
 * Memory: each feed prefetches up to an equal share of the buffer. A broker sends whole batches,
 * which can exceed a share, and an empty feed that is waited on is always fetched for. So when
 * the total overflows, the feeds that were used longest ago give up their bytes and refetch later.
 */
export class Reader {
  private readonly feeds = new Map<string, PartitionFeed>();
  private readonly polls = new Map<Connection, Poll>();
  private readonly pool: Pool;
  private readonly router: Router;
  private readonly maxBufferedBytes: number;
  private isScheduled = false;
  private isClosed = false;

  private readonly owner: FeedOwner = {
    portionBytes: () => this.portionBytes,
    reschedule: () => this.reschedule(),
    remove: (feed) => {
      this.feeds.delete(partitionKey(feed));
      this.reschedule();
    },
  };

  constructor(cluster: Cluster, options: { maxBufferedBytes?: number } = {}) {
    this.maxBufferedBytes = options.maxBufferedBytes ?? DEFAULT_BUFFER_BYTES;
    this.pool = cluster.newPool();
    this.router = new Router(cluster, this.pool, () => this.reschedule());
  }

  get bufferedBytes(): number {
    let total = 0;
    for (const feed of this.feeds.values()) total += feed.queue.heldBytes;
    return total;
  }

  /** A partition can be open only once at a time, as a Fetch can name it only once. */
  open(at: FeedStart): Feed {
    if (this.isClosed) throw closedError();
    if (this.feeds.has(partitionKey(at))) {
      throw new WeirError("internal", `This reader already has ${thePartition(at)} open.`);
    }
    const feed = new PartitionFeed(at, this.owner);
    this.feeds.set(partitionKey(at), feed);
    this.reschedule();
    return feed;
  }

  close(): void {
    this.isClosed = true;
    for (const feed of this.feeds.values()) feed.close();
    this.pool.hangUp();
  }

  /** A third of a feed's share: it fetches one portion while it holds less than two. */
  private get portionBytes(): number {
    const share = this.maxBufferedBytes / Math.max(this.feeds.size, 1);
    return Math.ceil(Math.min(share / 3, LARGEST_PORTION_BYTES));
  }

  /** Deferred, so that feeds that are opened or emptied together go into one request. */
  private reschedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.schedule();
    });
  }

  private schedule(): void {
    const mayPrefetch = this.evictOverflow() < this.maxBufferedBytes * 0.75;
    const fullAt = mayPrefetch ? 2 * this.portionBytes : 0;
    const wantsFetch = (feed: PartitionFeed) => feed.wantsFetch(fullAt);

    const running = [...this.feeds.values()].filter((feed) => !feed.isStopped);
    void this.router.route(running);
    for (const [leader, feeds] of groupBy(running, (feed) => feed.route?.leader)) {
      const wanting = feeds.filter(wantsFetch);
      if (!leader || wanting.length === 0) continue;
      const poll = this.polls.get(leader);
      if (!poll) {
        // Cancelling costs a new connection, so poll briefly while a full feed may soon join in.
        const activeSince = performance.now() - ACTIVE_FOR_MS;
        const isQuiet = feeds.every((feed) =>
          wantsFetch(feed) ? feed.isCaughtUp : feed.lastUsedAt < activeSince,
        );
        void this.poll(leader, wanting, isQuiet);
      } else if (poll.isLong && wanting.some((feed) => !poll.feeds.has(feed))) {
        poll.isCancelled = true;
        leader.hangUp();
      }
    }
  }

  private async poll(leader: Connection, feeds: PartitionFeed[], isLong: boolean): Promise<void> {
    const poll = { feeds: new Set(feeds), isLong, isCancelled: false };
    this.polls.set(leader, poll);
    feeds.sort(
      (a, b) => Number(b.isHungry) - Number(a.isHungry) || a.lastFilledAt - b.lastFilledAt,
    );
    const failures = await fetchFeeds(leader, {
      feeds,
      waitMs: isLong ? LONG_POLL_MS : SHORT_POLL_MS,
      maxBytes: Math.ceil(this.maxBufferedBytes / 4),
      bytesPerFeed: this.portionBytes,
    }).catch((error: unknown) => new Map(poll.isCancelled ? [] : feeds.map((one) => [one, error])));
    this.polls.delete(leader);
    for (const [feed, error] of failures) {
      if (!feed.isStopped) void this.router.recover(feed, error);
    }
    this.reschedule();
  }

  /** Returns the bytes still held. The feed used last is spared, so one huge batch can be read. */
  private evictOverflow(): number {
    let total = this.bufferedBytes;
    if (total <= this.maxBufferedBytes) return total;
    const holders = [...this.feeds.values()]
      .filter((feed) => !feed.queue.isEmpty)
      .sort((a, b) => a.lastUsedAt - b.lastUsedAt);
    for (const feed of holders.slice(0, -1)) {
      if (total <= this.maxBufferedBytes) break;
      if (feed.isInflating) continue;
      total -= feed.queue.heldBytes;
      feed.evict();
    }
    return total;
  }
}
