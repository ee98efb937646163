import { kindOf } from "@/lib/errors";
import type { Cluster } from "@/server/kafka/cluster";
import type { Membership } from "@/server/kafka/member";
import { Producer } from "@/server/kafka/producer";
import { TransactionalProducer } from "@/server/kafka/transactions";
import type { CommittedOffset, NewRecord } from "@/server/kafka/types";
import { deadLetterRecord, ensureDeadLetterTopic } from "./dead-letters";
import { Interrupted } from "./persist";
import type { Outcome, Plan } from "./program";

/** Makes a step final: its output and dead letters, and then its position. */
export type Commit = (outcome: Outcome, offsets: CommittedOffset[]) => Promise<void>;

/** The producers behind the commits of one membership. */
export class Committer {
  private readonly producer: Producer;
  private readonly transactions: TransactionalProducer[] = [];
  private hasDeadLetterTopic = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly plan: Plan,
    private readonly membership: Membership,
  ) {
    this.producer = new Producer(cluster);
  }

  /** Call it before reading the task's position: it settles a predecessor's open transaction. */
  async forTask(taskName: string): Promise<Commit> {
    if (this.plan.delivery === "idempotent") {
      return async (outcome, offsets) => {
        const records = await this.recordsOf(outcome);
        if (records.length > 0) await this.send(records);
        // Last: a crash above replays the step instead of losing it.
        await this.membership.commit(offsets);
      };
    }

    const member = this.membership;
    const transaction = await TransactionalProducer.start(
      this.cluster,
      `${member.group}/${taskName}`,
    );
    this.transactions.push(transaction);
    return async (outcome, offsets) => {
      const records = await this.recordsOf(outcome);
      await transaction.commit({ records, offsets, member }).catch((error: unknown) => {
        // It may have committed after all, so the task must start again from what Kafka holds.
        throw kindOf(error) === "unavailable" ? new Interrupted() : error;
      });
    };
  }

  close(): void {
    this.producer.close();
    for (const transaction of this.transactions) transaction.close();
  }

  private async recordsOf({ output = [], deadLetters }: Outcome): Promise<NewRecord[]> {
    if (deadLetters.length > 0 && !this.hasDeadLetterTopic) {
      await ensureDeadLetterTopic(this.cluster, this.plan.job);
      this.hasDeadLetterTopic = true;
    }
    return [...output, ...deadLetters.map((letter) => deadLetterRecord(this.plan.job, letter))];
  }

  private async send(records: NewRecord[]): Promise<void> {
    try {
      await this.producer.send(records);
    } catch (error) {
      // Someone may have deleted the topic; the next attempt creates it again.
      this.hasDeadLetterTopic = false;
      throw error;
    }
  }
}
