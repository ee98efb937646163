import type { RedriveProgress } from "@/lib/schemas/repair";
import { openPipeline, type Pipeline } from "@/server/ingest/pipeline";
import type { JobContext } from "@/server/jobs/job-context";
import { readProgress } from "@/server/jobs/job-progress";
import { Producer } from "@/server/kafka/producer";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset, NewRecord } from "@/server/kafka/types";
import { byPartition, totalCounts } from "@/server/runtime/checkpoint";
import { clearedDeadLetter, deadLetterRecord } from "@/server/runtime/dead-letters";
import { RedriveStore } from "@/server/store/redrive-store";
import { bySource, type Letter, type LetterBatch } from "./fetch-letters";
import { atMost, recordsIn } from "./ledger";
import { generationIn } from "./read-position";
import { protectionOf, STORED_ROWS_STAY } from "./table-protection";

export type Tally = Omit<RedriveProgress, "type" | "total" | "message">;

/** Takes dead letters through the job's own pipeline, and adds what became of them to a tally. */
export class Redriver {
  private readonly producer: Producer;
  private readonly redrives: RedriveStore;
  private readonly positions: Map<string, CommittedOffset>;
  private readonly countedDeadLetters: number;

  static async open(context: JobContext, name: string, tally: Tally): Promise<Redriver> {
    const { cluster, store, timeline } = context;
    const { spec, positions } = store.get(name);
    const pipeline = await openPipeline(spec, {
      cluster,
      database: context.database(),
      note: (event) => timeline.add(name, event),
    });
    const { commits } = await readProgress(cluster, spec, positions);
    // Writing would create a table that has been dropped, and it would look complete.
    if (totalCounts(commits).written > 0) await pipeline.target();
    return new Redriver(context, name, pipeline, commits, tally);
  }

  private constructor(
    { cluster, sqliteStore }: JobContext,
    private readonly job: string,
    private readonly pipeline: Pipeline,
    commits: CommittedOffset[],
    private readonly tally: Tally,
  ) {
    this.producer = new Producer(cluster);
    this.redrives = new RedriveStore(sqliteStore, job);
    this.positions = byPartition(commits);
    this.countedDeadLetters = totalCounts(commits).deadLetters;
  }

  async redrive(page: Letter[]): Promise<void> {
    const counted = page.filter((letter) => this.isCounted(letter));
    this.tally.deferred += page.length - counted.length;

    const updates: NewRecord[][] = [];
    // Apart, because an outcome has only sums, and the ledger takes each letter once.
    for (const isSettled of [1, 0]) {
      const letters = counted.filter(({ settled }) => settled === isSettled);
      for (const batch of bySource(letters)) updates.push(await this.write(batch));
    }
    // Last: a crash above leaves the dead letters in place, to be redriven again.
    await this.producer.send(updates.flat());
  }

  /** What the tally's `written` leaves unsaid, if anything. */
  async caveat(): Promise<string> {
    const applies = this.tally.written > 0 && (await protectionOf(this.pipeline)) === "key";
    return applies ? STORED_ROWS_STAY : "";
  }

  close(): void {
    this.producer.close();
  }

  /** A worker that dies before its commit leaves dead letters that its successor reads again. */
  private isCounted(letter: Letter): boolean {
    const position = this.positions.get(partitionKey(letter));
    if (!position || letter.rewound || letter.offset < position.offset) return true;
    return letter.generation < (generationIn(position) ?? 0);
  }

  /** Returns the tombstones and new reasons for the dead-letter topic. */
  private async write({ source, letters, records }: LetterBatch): Promise<NewRecord[]> {
    const { counts, deadLetters } = await this.pipeline.write(records, source, {
      keepExisting: true,
    });
    const failures = new Map(deadLetters.map((failure) => [failure.record.offset, failure]));
    const cleared = letters.filter(({ offset }) => !failures.has(offset));
    const reworded = letters.flatMap(({ id, offset, reason }) => {
      const failure = failures.get(offset);
      return failure && failure.reason !== reason ? { id, failure } : [];
    });

    const unsettled = cleared.filter(({ settled }) => !settled).map(({ id }) => id);
    if (unsettled.length > 0) {
      const room = this.countedDeadLetters - recordsIn(this.redrives.settled());
      this.redrives.settle(unsettled, atMost(room, counts));
    }
    this.redrives.expectNewReasons(reworded.map(({ id }) => id));

    this.tally.written += counts.written;
    this.tally.replaced += counts.replaced;
    this.tally.skipped += counts.skipped;
    this.tally.deadLetters += failures.size;
    return [
      ...cleared.map(({ record }) => clearedDeadLetter(this.job, source, record.offset)),
      ...reworded.map(({ failure }) => deadLetterRecord(this.job, failure)),
    ];
  }
}
