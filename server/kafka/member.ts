import { setTimeout as sleep } from "node:timers/promises";
import { describeTopics } from "./admin";
import type { Cluster } from "./cluster";
import { Code, check, closedError, errorFor, hasCode, isMembershipLost, theGroup } from "./errors";
import { removeMembers } from "./groups";
import { type Grant, LiveMembership, type Membership } from "./membership";
import type { Connection, Pool } from "./network/connection";
import { decodeAssignment, encodeAssignment, encodeSubscription } from "./protocol/consumer-bytes";
import { JoinGroup, SyncGroup } from "./protocol/membership-requests";
import type { TopicInfo, TopicPartition } from "./types";

export type { Membership } from "./membership";

export interface MemberOptions {
  group: string;
  topics: string[];
  /** Runs on the group's leader. A member that it leaves out gets nothing. */
  assign(memberIds: string[], topics: TopicInfo[]): Map<string, TopicPartition[]>;
  /** How long a silent member keeps its partitions. Brokers accept 6,000 and up by default. */
  sessionTimeoutMs?: number;
  /** How long a member may take to drain in a rebalance before it is evicted. */
  rebalanceTimeoutMs?: number;
}

/** No other client offers it, so the broker never lets Weir share a group with one. */
const PROTOCOL = "weir";
const REPLY_GRACE_MS = 5000;
const LEAVE_WITHIN_MS = 1000;

/** One seat in a consumer group. It rejoins only when told to, so the caller can drain first. */
export class GroupMember {
  private readonly pool: Pool;
  private readonly timeouts: { sessionTimeoutMs: number; rebalanceTimeoutMs: number };
  private memberId = "";
  private membership: LiveMembership | undefined;
  private joining: AbortController | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly options: MemberOptions,
  ) {
    const { sessionTimeoutMs = 10_000, rebalanceTimeoutMs = 60_000 } = options;
    this.timeouts = { sessionTimeoutMs, rebalanceTimeoutMs };
    this.pool = cluster.newPool();
  }

  /** Ends the previous membership and waits for the next. An abort rejects with its reason. */
  async join(signal?: AbortSignal): Promise<Membership> {
    signal?.throwIfAborted();
    this.stop();
    const joining = new AbortController();
    this.joining = joining;
    const cancel = () => joining.abort(signal?.reason);
    signal?.addEventListener("abort", cancel);
    const cancelled = new Promise<never>((_, reject) => {
      joining.signal.addEventListener("abort", () => {
        reject(joining.signal.reason);
        this.pool.hangUp();
      });
    });
    try {
      const grant = await Promise.race([this.joinUntilGranted(joining.signal), cancelled]);
      joining.signal.throwIfAborted();
      this.membership = new LiveMembership(this.cluster, this.pool, grant);
      return this.membership;
    } finally {
      signal?.removeEventListener("abort", cancel);
      if (this.joining === joining) this.joining = undefined;
    }
  }

  /** Never throws: if the broker is not told, the session times out instead. */
  async leave(): Promise<void> {
    this.stop();
    this.pool.hangUp();
    await this.giveUpSeat();
  }

  private stop(): void {
    this.joining?.abort(closedError());
    this.membership?.end();
  }

  private async giveUpSeat(): Promise<void> {
    const { memberId } = this;
    if (memberId === "") return;
    this.memberId = "";
    await Promise.race([
      removeMembers(this.cluster, this.options.group, [memberId]).catch(() => {}),
      sleep(LEAVE_WITHIN_MS, undefined, { ref: false }),
    ]);
  }

  private async joinUntilGranted(signal: AbortSignal): Promise<Grant> {
    const { group, topics } = this.options;
    // A missing topic fails here, before this member can hold up a rebalance.
    await describeTopics(this.cluster, topics);
    for (;;) {
      try {
        const attempt = (coordinator: Connection) => this.joinOnce(coordinator, signal);
        return await this.cluster.withCoordinator({ group }, attempt, this.pool);
      } catch (error) {
        signal.throwIfAborted();
        if (hasCode(error, Code.unknownMember)) this.memberId = "";
        if (hasCode(error, Code.inconsistentGroupProtocol)) await this.giveUpSeat();
        if (!isMembershipLost(error) && !hasCode(error, Code.memberIdRequired)) throw error;
      }
    }
  }

  private async joinOnce(coordinator: Connection, signal: AbortSignal): Promise<Grant> {
    const { group, topics: names } = this.options;
    const timeoutMs = this.timeouts.rebalanceTimeoutMs + REPLY_GRACE_MS;
    signal.throwIfAborted();
    const joined = await coordinator.send(
      JoinGroup,
      {
        group,
        ...this.timeouts,
        memberId: this.memberId,
        protocolType: "consumer",
        protocols: [{ name: PROTOCOL, subscription: encodeSubscription(names) }],
      },
      timeoutMs,
    );
    this.memberId = joined.memberId || this.memberId;
    check(joined.error, theGroup(group));
    // A group of the newer consumer protocol admits anyone, and has no leader.
    if (joined.leaderId === "") throw errorFor(Code.inconsistentGroupProtocol, theGroup(group));

    const member = { group, memberId: joined.memberId, generation: joined.generation };
    const isLeader = joined.leaderId === joined.memberId;
    const assigned = isLeader ? await describeTopics(this.cluster, names) : undefined;
    const assignments = assigned ? this.assign(joined.members, assigned) : [];
    signal.throwIfAborted();
    const grantedAt = performance.now();
    const synced = await coordinator.send(SyncGroup, { ...member, assignments }, timeoutMs);
    check(synced.error, theGroup(group));

    // Followers look after the leader has, so they know every partition that it gave out.
    const topics = assigned ?? (await describeTopics(this.cluster, names));
    // While a job is being edited, the leader may still have other topics than this member.
    const partitions = decodeAssignment(synced.assignment).filter((one) =>
      names.includes(one.topic),
    );
    return { ...member, ...this.timeouts, partitions, topics, grantedAt };
  }

  private assign(members: { memberId: string }[], topics: TopicInfo[]) {
    const memberIds = members.map(({ memberId }) => memberId).sort();
    const shares = this.options.assign(memberIds, topics);
    return memberIds.map((memberId) => ({
      memberId,
      assignment: encodeAssignment(shares.get(memberId) ?? []),
    }));
  }
}
