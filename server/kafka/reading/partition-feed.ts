import type { WeirError } from "@/lib/errors";
import { asWeirError, closedError } from "@/server/kafka/errors";
import type { Connection } from "@/server/kafka/network/connection";
import { type AbortedTransaction, splitBatches } from "@/server/kafka/records/split-batches";
import type { Backoff } from "@/server/kafka/retry";
import type { PartitionOffset } from "@/server/kafka/types";
import { BatchQueue, damagedBatch, type Slice, type TakeLimits } from "./batch-queue";

/** One partition's committed records, in order, from where it was opened. */
export interface Feed {
  /** The next offset to take. */
  readonly position: number;
  /** The partition's stable end at the last fetch. It goes stale while the feed is full. */
  readonly stableEnd: number | null;
  /** Returns what has arrived, possibly nothing. It never throws: `ready` reports failures. */
  take(limits: TakeLimits): Slice;
  /**
   * Waits until `take` can move the position. A failure is reported once everything before it
   * has been taken, and calling again tries again. An abort rejects with the signal's reason.
   */
  ready(signal?: AbortSignal): Promise<void>;
  /** Passes over what could not be read. Only after `ready` has reported a failure. */
  skipTo(offset: number): void;
  close(): void;
}

export interface FeedStart extends PartitionOffset {
  topicId: string;
  /** For a bounded read: nothing is fetched ahead from this offset on. */
  prefetchUntil?: number;
}

/** What a feed needs from its reader. */
export interface FeedOwner {
  /** How much one feed should fetch, or inflate ahead, at a time. */
  portionBytes(): number;
  /** The feed may now want a fetch. */
  reschedule(): void;
  remove(feed: PartitionFeed): void;
}

export class PartitionFeed implements Feed {
  readonly topic: string;
  readonly partition: number;
  readonly topicId: string;
  readonly prefetchUntil: number;
  readonly queue: BatchQueue;
  stableEnd: number | null = null;
  /** Unset until the leader is found, and again when it may have moved. */
  route: { leader: Connection; leaderEpoch: number } | undefined;
  /** Set while fetches meet transient errors. */
  backoff: Backoff | undefined;
  lastBatchBytes = 0;
  lastUsedAt = performance.now();
  lastFilledAt = 0;
  /** Its caller has asked for more than it holds. */
  isHungry = false;
  /** After a failure, nothing is fetched until `ready` has reported it and is called again. */
  isStopped = false;
  /** After giving up its bytes to other feeds, it does not prefetch until it is used again. */
  private isEvicted = false;
  /** A caller is about to take, so evicting now could keep it from ever making progress. */
  isInflating = false;
  private isClosed = false;
  private failure: WeirError | undefined;
  private readonly waiters = new Set<() => void>();

  constructor(
    at: FeedStart,
    private readonly owner: FeedOwner,
  ) {
    this.topic = at.topic;
    this.partition = at.partition;
    this.topicId = at.topicId;
    this.prefetchUntil = at.prefetchUntil ?? Number.POSITIVE_INFINITY;
    this.queue = new BatchQueue(at, at.offset);
  }

  get position(): number {
    return this.queue.position;
  }

  get isCaughtUp(): boolean {
    return this.stableEnd !== null && this.queue.fetchOffset >= this.stableEnd;
  }

  /** `fullAt` is how many bytes it may hold and still fetch ahead. */
  wantsFetch(fullAt: number): boolean {
    if (this.queue.fetchOffset >= this.prefetchUntil) return this.isHungry && this.waiters.size > 0;
    return this.isHungry || (!this.isEvicted && this.queue.heldBytes < fullAt);
  }

  take(limits: TakeLimits): Slice {
    const slice: Slice = { records: [], bytes: 0, nextOffset: 0 };
    try {
      this.queue.takeInto(slice, limits);
    } catch (error) {
      this.failHere(error);
    }
    slice.nextOffset = this.position;
    this.markUsed();
    return slice;
  }

  async ready(signal?: AbortSignal): Promise<void> {
    for (;;) {
      signal?.throwIfAborted();
      if (this.isClosed) throw closedError();
      if (!this.queue.isEmpty) {
        await this.inflateAhead();
        if (!this.queue.isEmpty) return;
      } else if (this.failure) {
        const { failure } = this;
        this.failure = undefined;
        throw failure;
      } else {
        this.isStopped = false;
        this.markUsed();
        await this.nextChange(signal);
      }
    }
  }

  skipTo(offset: number): void {
    this.queue.position = offset;
    this.queue.clear();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.isStopped = true;
    this.queue.clear();
    this.owner.remove(this);
    this.wake();
  }

  receive(fetched: { batches: Buffer; aborted: AbortedTransaction[]; stableEnd: number }): void {
    this.stableEnd = fetched.stableEnd;
    this.backoff = undefined;
    if (fetched.batches.length === 0) return;
    const { batches, lastBatchBytes, damage } = splitBatches(fetched.batches, fetched.aborted);
    this.lastBatchBytes = lastBatchBytes;
    this.queue.add(fetched.batches, batches);
    if (damage) this.fail(damagedBatch(this, this.queue.fetchOffset, damage));
    if (batches.length === 0) return;
    this.lastFilledAt = performance.now();
    if (this.isHungry) this.lastUsedAt = this.lastFilledAt;
    this.isHungry = false;
    this.wake();
  }

  fail(error: unknown): void {
    this.failure = asWeirError(error);
    this.isStopped = true;
    this.route = undefined;
    this.backoff = undefined;
    this.wake();
  }

  evict(): void {
    this.queue.clear();
    this.isEvicted = true;
    // A failure lay beyond the bytes just dropped, and will be met again after them.
    this.failure = undefined;
  }

  private async inflateAhead(): Promise<void> {
    this.isInflating = true;
    try {
      await this.queue.inflateAhead(this.owner.portionBytes());
    } catch (error) {
      this.failHere(error);
    }
    this.isInflating = false;
    this.markUsed();
  }

  /** Fails at the position, not after what has been fetched. */
  private failHere(error: unknown): void {
    this.queue.clear();
    this.fail(error);
  }

  private markUsed(): void {
    this.lastUsedAt = performance.now();
    this.isEvicted = false;
    this.isHungry = this.queue.isEmpty;
    this.owner.reschedule();
  }

  private nextChange(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const waiter = () => {
        this.waiters.delete(waiter);
        signal?.removeEventListener("abort", waiter);
        resolve();
      };
      this.waiters.add(waiter);
      signal?.addEventListener("abort", waiter);
    });
  }

  private wake(): void {
    for (const waiter of this.waiters) waiter();
  }
}
