import { WeirError } from "@/lib/errors";
import { Turns } from "@/server/turns";
import type { Cluster } from "./cluster";
import { asWeirError, Code, check, closedError, hasCode } from "./errors";
import { InitProducerId } from "./protocol/transaction-requests";
import type { Compression } from "./records/compression";
import { retry } from "./retry";
import type { NewRecord, PartitionOffset } from "./types";
import { BatchWriter } from "./writing/batch-writer";
import { type Parcel, Partitioner } from "./writing/partitioner";

export type { Compression } from "./records/compression";

/** Writes each record once, acknowledged by all in-sync replicas. Sends run one after another. */
export class Producer {
  private readonly partitioner: Partitioner;
  private readonly compression: Compression;
  private readonly turns = new Turns();
  private writer: BatchWriter | undefined;
  private isClosed = false;

  constructor(
    private readonly cluster: Cluster,
    options: { compression?: Compression } = {},
  ) {
    this.partitioner = new Partitioner(cluster);
    this.compression = options.compression ?? "none";
  }

  /** Returns where each record landed, in the order given. A send is not atomic. */
  send(records: NewRecord[]): Promise<PartitionOffset[]> {
    return this.turns.run(async () => {
      if (this.isClosed) throw closedError();
      if (records.length === 0) return [];
      const parcels = await this.partitioner.sort(records);
      await this.write(parcels, records.length);

      const landed = new Array<PartitionOffset>(records.length);
      for (const { topic, partition, places, offsets } of parcels) {
        offsets.forEach((offset, index) => {
          landed[places[index] as number] = { topic, partition, offset };
        });
      }
      return landed;
    });
  }

  /** A send in progress finishes; those behind it fail. */
  close(): void {
    this.isClosed = true;
  }

  private async write(parcels: Parcel[], total: number, mayStartOver = true): Promise<void> {
    try {
      this.writer ??= await this.newWriter();
      await this.writer.write(parcels);
    } catch (error) {
      const inDoubt = this.writer?.recordsInDoubt ?? 0;
      this.writer = undefined;
      // The broker has forgotten this producer, as when its topic was re-created.
      const isForgotten = hasCode(error, Code.outOfOrderSequence, Code.unknownProducerId);
      if (isForgotten && mayStartOver && inDoubt === 0) return this.write(parcels, total, false);
      const written = parcels.reduce((sum, { offsets }) => sum + offsets.length, 0);
      throw withProgress(asWeirError(error), { written, inDoubt, total });
    }
  }

  private newWriter(): Promise<BatchWriter> {
    return retry(async () => {
      const { error, producerId, epoch } = await this.cluster.askAnyBroker(InitProducerId, {
        transactionalId: null,
        transactionTimeoutMs: -1,
        producerId: -1,
        epoch: -1,
      });
      check(error, "idempotent writes");
      const identity = { producerId, epoch, transactionalId: null };
      return new BatchWriter(this.cluster, this.partitioner, identity, this.compression);
    });
  }
}

function withProgress(
  cause: WeirError,
  { written, inDoubt, total }: { written: number; inDoubt: number; total: number },
): WeirError {
  if (written === 0 && inDoubt === 0) return cause;
  const doubt = inDoubt > 0 ? `, and ${inDoubt} more may have been` : "";
  const progress = `${written} of ${total} records ${written === 1 ? "was" : "were"} written${doubt}.`;
  return new WeirError(cause.kind, `${cause.message} ${progress}`, { cause });
}
