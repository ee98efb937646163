import type { Counts } from "@/lib/schemas/jobs";
import type { Store } from "./store";
import { inTransaction } from "./transaction";

/** What became of records that the workers counted as dead letters. */
export type Settled = Pick<Counts, "written" | "replaced" | "skipped" | "rows">;

export interface RewoundRange {
  topic: string;
  /** Null when it is not known, which matches any. */
  generation: number | null;
  partition: number;
  from: number;
  to: number;
}

const NOTHING: Settled = { written: 0, replaced: 0, skipped: 0, rows: 0 };
const AMONG_IDS = "id IN (SELECT value FROM json_each(?))";

/** The console's side of one job's ledger. */
export class RedriveStore {
  constructor(
    private readonly store: Store,
    private readonly job: string,
  ) {}

  settled(): Settled {
    const sql = "SELECT written, replaced, skipped, rows FROM dead_letter_books WHERE job = ?";
    return this.store.sqlite.prepare(sql).get(this.job) ?? NOTHING;
  }

  /** The marks and the sums change together, so that a repeated redrive counts nothing twice. */
  settle(ids: number[], { written, replaced, skipped, rows }: Settled): void {
    inTransaction(this.store, () => {
      this.run(`UPDATE dead_letters SET settled = 1 WHERE ${AMONG_IDS}`, JSON.stringify(ids));
      this.run(
        `UPDATE dead_letter_books
         SET written = written + ?, replaced = replaced + ?, skipped = skipped + ?, rows = rows + ?
         WHERE job = ?`,
        ...[written, replaced, skipped, rows, this.job],
      );
    });
  }

  expectNewReasons(ids: number[]): void {
    this.run(`UPDATE dead_letters SET reworded = 1 WHERE ${AMONG_IDS}`, JSON.stringify(ids));
  }

  expectSecondReading(ranges: RewoundRange[]): void {
    inTransaction(this.store, () => {
      for (const { topic, generation, partition, from, to } of ranges) {
        const isAnyMarked = this.run(
          `UPDATE dead_letters SET rewound = 1, reworded = 0
           WHERE job = ? AND topic = ? AND generation = coalesce(?, generation) AND partition = ?
           AND offset >= ? AND offset < ?`,
          ...[this.job, topic, generation, partition, from, to],
        );
        if (isAnyMarked)
          this.run("UPDATE dead_letter_books SET rewound = 1 WHERE job = ?", this.job);
      }
    });
  }

  wasRewoundOverDeadLetters(): boolean {
    const sql = "SELECT 1 FROM dead_letter_books WHERE job = ? AND rewound";
    return this.store.sqlite.prepare(sql).get(this.job) !== undefined;
  }

  private run(sql: string, ...values: (string | number | null)[]): boolean {
    return this.store.sqlite.prepare(sql).run(...values).changes > 0;
  }
}
