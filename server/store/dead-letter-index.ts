import type { DeadLetterGroup, LetterSelection } from "@/lib/schemas/repair";
import type { Store } from "./store";
import { inTransaction } from "./transaction";

export interface Origin {
  topic: string;
  generation: number;
  partition: number;
  offset: number;
}

interface Place {
  letterPartition: number;
  letterOffset: number;
  bytes: number;
}

/** One record of the dead-letter topic. A tombstone has no cause. */
export interface Sighting extends Place {
  origin: Origin;
  cause: { field: string | null; problem: string } | null;
}

export interface IndexedLetter extends Origin, Place {
  /** Rises in the order in which origins were first set aside. */
  id: number;
  group: number;
  settled: 0 | 1;
  rewound: 0 | 1;
}

export interface Bookmark {
  topicId: string | null;
  /** The next offset of each partition of the dead-letter topic. */
  readUpTo: number[];
}

const OF_ORIGIN = "job = ? AND topic = ? AND generation = ? AND partition = ? AND offset = ?";

/** A copy after a crash changes only the place. See the table's columns for the other two cases. */
const UPSERT = `INSERT INTO dead_letters
  (job, topic, generation, partition, offset, group_id, letter_partition, letter_offset, bytes)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET group_id = excluded.group_id, bytes = excluded.bytes,
    letter_partition = excluded.letter_partition, letter_offset = excluded.letter_offset,
    settled = settled AND (reworded OR NOT rewound), rewound = rewound AND reworded, reworded = 0`;

/** Where each of one job's dead letters lies in their topic, and its group. It holds no values. */
export class DeadLetterIndex {
  constructor(
    private readonly store: Store,
    private readonly job: string,
  ) {}

  bookmark(): Bookmark {
    const row = this.sql("SELECT * FROM dead_letter_books WHERE job = ?").get(this.job);
    return { topicId: row?.topic_id ?? null, readUpTo: JSON.parse(row?.read_up_to ?? "[]") };
  }

  /** For when the topic is gone or is another one. */
  startOver(bookmark: Bookmark): void {
    inTransaction(this.store, () => {
      const sql = "UPDATE dead_letters SET group_id = NULL WHERE job = ? AND group_id IS NOT NULL";
      this.sql(sql).run(this.job);
      this.saveBookmark(bookmark);
    });
  }

  add(sightings: Sighting[], bookmark: Bookmark): void {
    const upsert = this.sql(UPSERT);
    const clear = this.sql(`UPDATE dead_letters SET group_id = NULL WHERE ${OF_ORIGIN}`);
    const groupOf = this.groupFinder();
    inTransaction(this.store, () => {
      for (const { origin, cause, letterPartition, letterOffset, bytes } of sightings) {
        const key = this.keyOf(origin);
        if (cause) upsert.run(...key, groupOf(cause), letterPartition, letterOffset, bytes);
        else clear.run(...key);
      }
      this.saveBookmark(bookmark);
    });
  }

  /** For letters that are no longer where they were. A later copy brings one back. */
  forget(letters: IndexedLetter[]): void {
    const clear = this.sql(
      "UPDATE dead_letters SET group_id = NULL WHERE id = ? AND letter_offset = ?",
    );
    inTransaction(this.store, () => {
      for (const { id, letterOffset } of letters) clear.run(id, letterOffset);
    });
  }

  /** Largest first. */
  groups(limit: number): DeadLetterGroup[] {
    return this.sql(
      `SELECT id, field, problem, size AS count FROM dead_letter_groups
       WHERE job = ? AND size > 0 ORDER BY size DESC, id LIMIT ?`,
    ).all(this.job, limit);
  }

  count(selection: LetterSelection): number {
    if ("letter" in selection) return this.newest(selection, 1).length;
    return this.sql(
      "SELECT total(size) AS count FROM dead_letter_groups WHERE job = ? AND id = coalesce(?, id)",
    ).get(this.job, "group" in selection ? selection.group : null).count;
  }

  newest(selection: LetterSelection, limit: number, belowId = 2 ** 53): IndexedLetter[] {
    const [condition, values] = this.conditionOf(selection);
    return this.sql(
      `SELECT id, topic, generation, partition, offset, group_id AS "group", bytes, settled, rewound,
              letter_partition AS letterPartition, letter_offset AS letterOffset
       FROM dead_letters WHERE ${condition} AND group_id IS NOT NULL AND id < ?
       ORDER BY id DESC LIMIT ?`,
    ).all(...values, belowId, limit);
  }

  private conditionOf(selection: LetterSelection): [string, (string | number)[]] {
    if ("all" in selection) return ["job = ?", [this.job]];
    // The plus keeps SQLite on the group's index.
    if ("group" in selection) return ["+job = ? AND group_id = ?", [this.job, selection.group]];
    return [
      OF_ORIGIN,
      this.keyOf({ ...selection.letter, offset: Number(selection.letter.offset) }),
    ];
  }

  private groupFinder() {
    const find = this.sql(
      "SELECT id FROM dead_letter_groups WHERE job = ? AND problem = ? AND field IS ?",
    );
    const create = this.sql(
      "INSERT INTO dead_letter_groups (job, problem, field) VALUES (?, ?, ?) RETURNING id",
    );
    const known = new Map<string, number>();
    return ({ field, problem }: NonNullable<Sighting["cause"]>): number => {
      const key = JSON.stringify([field, problem]);
      const id =
        known.get(key) ??
        (find.get(this.job, problem, field) ?? create.get(this.job, problem, field)).id;
      known.set(key, id);
      return id;
    };
  }

  private saveBookmark({ topicId, readUpTo }: Bookmark): void {
    this.sql(
      `INSERT INTO dead_letter_books (job, topic_id, read_up_to) VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET topic_id = ?2, read_up_to = ?3`,
    ).run(this.job, topicId, JSON.stringify(readUpTo));
  }

  private keyOf({ topic, generation, partition, offset }: Origin) {
    return [this.job, topic, generation, partition, offset];
  }

  private sql(text: string) {
    return this.store.sqlite.prepare(text);
  }
}
