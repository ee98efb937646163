import { Turns } from "@/server/turns";
import { type Cluster, subjectOf } from "./cluster";
import { Code, check, closedError, hasCode, isAboutTopic, KafkaError, leaderError } from "./errors";
import { checkOffsets, offsetsByTopic } from "./groups";
import { byTopic, flatten } from "./protocol/by-topic";
import {
  AddOffsetsToTxn,
  AddPartitionsToTxn,
  EndTxn,
  InitProducerId,
  TxnOffsetCommit,
} from "./protocol/transaction-requests";
import type { CommittedOffset, MemberIdentity, NewRecord, TopicPartition } from "./types";
import { BatchWriter } from "./writing/batch-writer";
import { Partitioner } from "./writing/partitioner";

export interface TransactionWork {
  records: NewRecord[];
  offsets: CommittedOffset[];
  member: MemberIdentity;
}

interface Identity {
  transactionalId: string;
  producerId: number;
  epoch: number;
}

/** How long a crashed producer's transaction blocks readers, if no successor starts. */
const TRANSACTION_TIMEOUT_MS = 60_000;

/** Writes records and a group's positions together, or not at all. */
export class TransactionalProducer {
  private readonly partitioner: Partitioner;
  private readonly turns = new Turns();
  /** Unset once the outcome of a transaction is unknown. */
  private writer: BatchWriter | undefined;
  private isClosed = false;

  /** Fences any earlier producer with this id, and aborts its open transaction. */
  static async start(cluster: Cluster, transactionalId: string): Promise<TransactionalProducer> {
    const identity = await nextEpoch(cluster, { transactionalId, producerId: -1, epoch: -1 });
    return new TransactionalProducer(cluster, identity);
  }

  private constructor(
    private readonly cluster: Cluster,
    private identity: Identity,
  ) {
    this.partitioner = new Partitioner(cluster);
    this.writer = this.newWriter();
  }

  /**
   * After a failure the same work may be committed again. If that could write it twice, every
   * later call fails with `isMembershipLost`: start anew, and resume from the stable offsets.
   */
  commit(work: TransactionWork): Promise<void> {
    return this.turns.run(async () => {
      if (this.isClosed) throw closedError();
      const { writer } = this;
      if (!writer) throw this.mustStartAgain();
      if (work.records.length === 0 && work.offsets.length === 0) return;
      const parcels = await this.partitioner.sort(work.records);

      this.writer = undefined;
      try {
        await this.addPartitions(parcels);
        await writer.write(parcels);
        await this.addOffsets(work);
      } catch (error) {
        // If the abort fails too, the next start or the time-out ends the transaction.
        await this.abort().catch(() => {});
        throw error;
      }
      await this.end({ commit: true });
      this.writer = writer;
    });
  }

  /** A transaction in progress finishes; those behind it fail. */
  close(): void {
    this.isClosed = true;
  }

  private async addPartitions(partitions: TopicPartition[]): Promise<void> {
    if (partitions.length === 0) return;
    const topics = byTopic(partitions, ({ partition }) => partition);
    await this.cluster.withCoordinator(this.identity, async (coordinator) => {
      const reply = await coordinator.send(AddPartitionsToTxn, { ...this.identity, topics });
      for (const result of flatten(reply.topics)) {
        if (result.error === Code.operationNotAttempted) continue;
        if (isAboutTopic(result.error)) {
          this.partitioner.forget(result.topic);
          await this.partitioner.describe(result.topic);
          throw leaderError(result.error, result);
        }
        check(result.error, subjectOf(this.identity));
      }
    });
  }

  private async addOffsets({ offsets, member }: TransactionWork): Promise<void> {
    if (offsets.length === 0) return;
    const { group, memberId, generation } = member;
    await this.cluster.withCoordinator(this.identity, async (coordinator) => {
      const { error } = await coordinator.send(AddOffsetsToTxn, { ...this.identity, group });
      check(error, `${subjectOf(this.identity)} in ${subjectOf({ group })}`);
    });
    await this.cluster.withCoordinator({ group }, async (coordinator) => {
      const reply = await coordinator.send(TxnOffsetCommit, {
        ...this.identity,
        group,
        memberId,
        generation,
        instanceId: null,
        topics: offsetsByTopic(offsets),
      });
      checkOffsets(group, flatten(reply.topics));
    });
  }

  private end(outcome: { commit: boolean }): Promise<void> {
    return this.cluster.withCoordinator(this.identity, async (coordinator) => {
      const { error } = await coordinator.send(EndTxn, { ...this.identity, ...outcome });
      check(error, subjectOf(this.identity));
    });
  }

  /** The new epoch restarts the sequence numbers, and shuts out any write still on its way. */
  private async abort(): Promise<void> {
    await this.end({ commit: false }).catch((error) => {
      const neverBegan = hasCode(error, Code.invalidTransactionState);
      if (!neverBegan) throw error;
    });
    this.identity = await nextEpoch(this.cluster, this.identity);
    this.writer = this.newWriter();
  }

  private newWriter(): BatchWriter {
    return new BatchWriter(this.cluster, this.partitioner, this.identity, "none");
  }

  private mustStartAgain(): KafkaError {
    const message = `The last transaction of ${subjectOf(this.identity)} did not end cleanly, so its producer must start again.`;
    return new KafkaError(Code.producerFenced, "unavailable", message);
  }
}

/** Given a current id and epoch, the broker refuses if a successor exists, instead of fencing it. */
function nextEpoch(cluster: Cluster, current: Identity): Promise<Identity> {
  return cluster.withCoordinator(current, async (coordinator) => {
    const { error, producerId, epoch } = await coordinator.send(InitProducerId, {
      ...current,
      transactionTimeoutMs: TRANSACTION_TIMEOUT_MS,
    });
    check(error, subjectOf(current));
    return { transactionalId: current.transactionalId, producerId, epoch };
  });
}
