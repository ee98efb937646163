import { isWeirError, WeirError } from "@/lib/errors";
import { type Cluster, topicIn } from "./cluster";
import { Code, check, isMembershipLost, theGroup, theTopic } from "./errors";
import { commitOffsets } from "./groups";
import { Lease } from "./lease";
import type { Pool } from "./network/connection";
import { Heartbeat } from "./protocol/membership-requests";
import type { CommittedOffset, MemberIdentity, TopicInfo, TopicPartition } from "./types";

/** A member's share of its group, for one generation. */
export interface Membership extends Readonly<MemberIdentity> {
  readonly partitions: TopicPartition[];
  /** The subscribed topics, as of the join. */
  readonly topics: TopicInfo[];
  /** Aborts when the caller should stop reading, finish its writes, commit, and join again. */
  readonly revoked: AbortSignal;
  /** Whether a write may start. It stays true during a rebalance, until the next join. */
  holdsLease(): boolean;
  commit(offsets: CommittedOffset[]): Promise<void>;
}

export interface Grant extends MemberIdentity {
  partitions: TopicPartition[];
  topics: TopicInfo[];
  /** When the request that brought the assignment was sent. */
  grantedAt: number;
  sessionTimeoutMs: number;
  rebalanceTimeoutMs: number;
}

const HEARTBEAT_EVERY_MS = 1000;
const BEATS_PER_TOPIC_CHECK = 3;

/** Keeps one generation alive with heartbeats, until `end`. */
export class LiveMembership implements Membership {
  readonly group: string;
  readonly memberId: string;
  readonly generation: number;
  readonly partitions: TopicPartition[];
  readonly topics: TopicInfo[];
  private readonly revocation = new AbortController();
  readonly revoked = this.revocation.signal;
  private readonly lease: Lease;
  private readonly heartbeatTimeoutMs: number;
  private timer: NodeJS.Timeout | undefined;
  private beats = 0;
  private hasEnded = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly pool: Pool,
    grant: Grant,
  ) {
    this.group = grant.group;
    this.memberId = grant.memberId;
    this.generation = grant.generation;
    this.partitions = grant.partitions;
    this.topics = grant.topics;
    // Short enough to try a new connection before the session ends.
    this.heartbeatTimeoutMs = grant.sessionTimeoutMs / 2;
    this.lease = new Lease(grant, grant.grantedAt, () =>
      this.revoke(`This member's lease on its partitions in ${theGroup(this.group)} has ended.`),
    );
    this.scheduleBeat();
  }

  holdsLease(): boolean {
    return this.lease.isHeld();
  }

  async commit(offsets: CommittedOffset[]): Promise<void> {
    try {
      await commitOffsets(this.cluster, this, offsets);
    } catch (error) {
      if (isMembershipLost(error)) this.end();
      throw error;
    }
  }

  end(): void {
    this.hasEnded = true;
    clearTimeout(this.timer);
    this.lease.end();
  }

  /** The timer keeps the process alive: a member without partitions has nothing else to do so. */
  private scheduleBeat(): void {
    if (this.cluster.isClosed) this.end();
    if (this.hasEnded) return;
    this.timer = setTimeout(async () => {
      if (++this.beats % BEATS_PER_TOPIC_CHECK === 0) void this.checkPartitionCounts();
      await this.beat();
      this.scheduleBeat();
    }, HEARTBEAT_EVERY_MS);
  }

  private async beat(): Promise<void> {
    const { group } = this;
    try {
      await this.cluster.withCoordinator(
        { group },
        async (coordinator) => {
          if (this.hasEnded) return;
          const sentAt = performance.now();
          const { error } = await coordinator.send(Heartbeat, this, this.heartbeatTimeoutMs);
          const isRebalancing = error === Code.rebalanceInProgress;
          if (isRebalancing) this.revoke(`The ${theGroup(group)} is rebalancing.`);
          else check(error, theGroup(group));
          this.lease.renew(sentAt, isRebalancing);
        },
        this.pool,
      );
    } catch (error) {
      // Anything else is an outage, which the lease outlasts or does not.
      if (isMembershipLost(error)) this.end();
    }
  }

  /** Kafka starts no rebalance for added partitions; the members must notice them. */
  private async checkPartitionCounts(): Promise<void> {
    const view = await this.cluster.look(this.topics.map(({ name }) => name)).catch(() => null);
    if (!view) return;
    for (const { name, partitions } of this.topics) {
      const now = topicIn(view, name);
      if (!isWeirError(now) && now.partitions.length !== partitions.length) {
        this.revoke(`The ${theTopic(name)} now has ${now.partitions.length} partitions.`);
      }
    }
  }

  private revoke(reason: string): void {
    if (!this.revoked.aborted) this.revocation.abort(new WeirError("unavailable", reason));
  }
}
