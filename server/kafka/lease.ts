/**
 * How long a member can be sure that the coordinator has not given its partitions away.
 * Times are from the monotonic clock, which keeps running while the process is frozen.
 */
export class Lease {
  private endsAt = 0;
  private calmAt = 0;
  private hasEnded = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly timeouts: { sessionTimeoutMs: number; rebalanceTimeoutMs: number },
    grantedAt: number,
    private readonly onEnd: () => void,
  ) {
    this.extend(grantedAt, false);
  }

  /** Reads the clock, because after a freeze other code can run before the timer does. */
  isHeld(): boolean {
    if (performance.now() >= this.endsAt) this.end();
    return !this.hasEnded;
  }

  /** Counts from when the answered heartbeat was sent. A lease that has ended stays ended. */
  renew(sentAt: number, isRebalancing: boolean): void {
    if (this.isHeld()) this.extend(sentAt, isRebalancing);
  }

  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearTimeout(this.timer);
    this.onEnd();
  }

  private extend(sentAt: number, isRebalancing: boolean): void {
    const { sessionTimeoutMs, rebalanceTimeoutMs } = this.timeouts;
    if (!isRebalancing) this.calmAt = sentAt;
    // A rebalance evicts whoever overruns its time-out, heartbeats or not. It can have begun
    // at any moment after the last heartbeat that reported none.
    this.endsAt = Math.min(sentAt + sessionTimeoutMs, this.calmAt + rebalanceTimeoutMs);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.end(), this.endsAt - performance.now()).unref();
  }
}
