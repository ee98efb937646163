import { isWeirError, WeirError } from "@/lib/errors";
import type { Cluster } from "@/server/kafka/cluster";
import {
  asWeirError,
  Code,
  hasCode,
  isTransient,
  leaderError,
  theTopic,
} from "@/server/kafka/errors";
import type { Connection } from "@/server/kafka/network/connection";
import { byTopic, flatten, groupBy, partitionKey } from "@/server/kafka/protocol/by-topic";
import { Produce } from "@/server/kafka/protocol/record-requests";
import type { Compression } from "@/server/kafka/records/compression";
import { encodeBatch, recordSizeAtMost } from "@/server/kafka/records/encode-batch";
import { Backoff } from "@/server/kafka/retry";
import type { NewRecord } from "@/server/kafka/types";
import type { Parcel, Partitioner } from "./partitioner";

export interface ProducerIdentity {
  producerId: number;
  epoch: number;
  transactionalId: string | null;
}

/** Under a broker's default limit of 1,048,588, with room for data that compression enlarges. */
const MAX_BATCH_BYTES = 1_000_000;
const MAX_ROUND_BYTES = 8_000_000;
/** A broker hangs up on a request over 100 MiB by default, without saying why. */
const MAX_RECORD_BYTES = 90_000_000;
const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 15_000;

/** A parcel's next batch. It is resent unchanged until settled, so the broker can spot a repeat. */
interface Outgoing {
  parcel: Parcel;
  batch: Buffer;
  count: number;
  sequenceKey: string;
  /** Whether an attempt has ended in a way that leaves open if the batch was stored. */
  isInDoubt: boolean;
}

/**
 * Writes parcels under one producer identity, one batch per partition at a time. After a failure
 * its sequence numbers may be wrong, so it must be replaced by one with a new identity.
 */
export class BatchWriter {
  private readonly sequences = new Map<string, number>();
  private readonly unsettled = new Map<Parcel, Outgoing>();
  /** Lowered for partitions whose topic has a smaller limit than the default. */
  private readonly maxRecords = new Map<Parcel, number>();

  constructor(
    private readonly cluster: Cluster,
    private readonly partitioner: Partitioner,
    readonly identity: ProducerIdentity,
    private readonly compression: Compression,
  ) {}

  /** After a failure, how many records may have been stored without an acknowledgement. */
  get recordsInDoubt(): number {
    return [...this.unsettled.values()].reduce(
      (sum, one) => sum + (one.isInDoubt ? one.count : 0),
      0,
    );
  }

  async write(parcels: Parcel[]): Promise<void> {
    const now = Date.now();
    let backoff = new Backoff();
    for (let open = parcels.filter(isOpen); open.length > 0; open = open.filter(isOpen)) {
      const failures = await this.sendRound(await this.prepareRound(open, now));
      if (failures.length === 0) {
        backoff = new Backoff();
        continue;
      }
      for (const { topic } of open) this.partitioner.forget(topic);
      const lasting = failures.find((failure) => !isTransient(failure));
      if (lasting || !(await backoff.pause())) throw lasting ?? failures[0];
    }
    this.maxRecords.clear();
  }

  private async prepareRound(parcels: Parcel[], now: number): Promise<Outgoing[]> {
    const round: Outgoing[] = [];
    let bytes = 0;
    for (const parcel of parcels) {
      if (bytes >= MAX_ROUND_BYTES) break;
      const outgoing = this.unsettled.get(parcel) ?? (await this.nextBatch(parcel, now));
      this.unsettled.set(parcel, outgoing);
      round.push(outgoing);
      bytes += outgoing.batch.length;
    }
    return round;
  }

  private async nextBatch(parcel: Parcel, now: number): Promise<Outgoing> {
    const records = nextRecords(parcel, this.maxRecords.get(parcel));
    // By id, because a re-created topic counts from zero again.
    const sequenceKey = `${(await this.partitioner.describe(parcel.topic)).id}/${parcel.partition}`;
    const batch = await encodeBatch(records, {
      ...this.identity,
      sequence: this.sequences.get(sequenceKey) ?? 0,
      transactional: this.identity.transactionalId !== null,
      compression: this.compression,
      now,
    });
    if (batch.length > MAX_RECORD_BYTES) throw tooLarge(parcel);
    return { parcel, batch, count: records.length, sequenceKey, isInDoubt: false };
  }

  private async sendRound(round: Outgoing[]): Promise<WeirError[]> {
    const failures: WeirError[] = [];
    const routed: { outgoing: Outgoing; leader: Connection }[] = [];
    for (const outgoing of round) {
      const { topic, partition } = outgoing.parcel;
      const leader = this.cluster.leaderOf(await this.partitioner.describe(topic), partition);
      if (isWeirError(leader)) failures.push(leader);
      else routed.push({ outgoing, leader: this.cluster.shared.to(leader) });
    }
    const requests = [...groupBy(routed, ({ leader }) => leader)].map(([leader, own]) =>
      this.sendTo(
        leader,
        own.map(({ outgoing }) => outgoing),
      ),
    );
    return failures.concat(...(await Promise.all(requests)));
  }

  private async sendTo(leader: Connection, batches: Outgoing[]): Promise<WeirError[]> {
    let wasSent = false;
    try {
      await leader.supports(Produce);
      wasSent = true;
      const reply = await leader.send(Produce, {
        transactionalId: this.identity.transactionalId,
        acks: ALL_REPLICAS,
        timeoutMs: REPLICATION_TIMEOUT_MS,
        topics: byTopic(
          batches.map(({ parcel: { topic, partition }, batch }) => ({ topic, partition, batch })),
          (entry) => entry,
        ),
      });
      const results = new Map(flatten(reply.topics).map((one) => [partitionKey(one), one]));
      return batches.flatMap(
        (one) => this.settle(one, results.get(partitionKey(one.parcel))) ?? [],
      );
    } catch (error) {
      for (const outgoing of batches) outgoing.isInDoubt ||= wasSent;
      return [asWeirError(error)];
    }
  }

  private settle(
    outgoing: Outgoing,
    result = { error: Code.leaderNotAvailable as number, baseOffset: -1 },
  ): WeirError | undefined {
    const { parcel, count, sequenceKey } = outgoing;
    if (result.error === Code.none) {
      for (let index = 0; index < count; index++) parcel.offsets.push(result.baseOffset + index);
      this.sequences.set(sequenceKey, ((this.sequences.get(sequenceKey) ?? 0) + count) % 2 ** 31);
      this.unsettled.delete(parcel);
      return undefined;
    }
    const error = leaderError(result.error, parcel);
    if (hasCode(error, Code.requestTimedOut, Code.tooFewReplicasAfterAppend)) {
      outgoing.isInDoubt = true;
    }
    if (error.kind !== "too-large") return error;
    if (count === 1) return tooLarge(parcel);
    this.maxRecords.set(parcel, Math.ceil(count / 2));
    this.unsettled.delete(parcel);
    return undefined;
  }
}

const isOpen = (parcel: Parcel) => parcel.offsets.length < parcel.records.length;

/** As many as fit in a batch, and at least one. */
function nextRecords({ records, offsets }: Parcel, maxRecords = records.length): NewRecord[] {
  const start = offsets.length;
  const limit = Math.min(records.length, start + maxRecords);
  let end = start;
  for (let bytes = 0; end < limit; end++) {
    bytes += recordSizeAtMost(records[end] as NewRecord);
    if (bytes > MAX_BATCH_BYTES && end > start) break;
  }
  return records.slice(start, end);
}

function tooLarge({ topic, records, places, offsets }: Parcel): WeirError {
  const { key, value } = records[offsets.length] as NewRecord;
  const bytes = (key?.length ?? 0) + (value?.length ?? 0);
  return new WeirError(
    "too-large",
    `Record ${(places[offsets.length] ?? 0) + 1} (${bytes} bytes) is too large for ` +
      `${theTopic(topic)}. Make it smaller, or raise the topic's max.message.bytes.`,
  );
}
