import type { StoredRow } from "@/server/database/read-rows";
import { ORIGIN } from "@/server/ingest/origin";
import type { Expectation } from "./audit";
import type { AuditedTable, OriginRange } from "./audited-table";

const MOST_KEYS_AT_ONCE = 150_000;

export interface RowFromRange {
  offset: number;
  /** Only its offset and key. */
  row: StoredRow;
  identity: string;
  /** `not-made`: its record makes no row with this key. `no-record`: Kafka has none there. */
  standing: "made" | "not-made" | "no-record";
}

/** The keys that a run of one partition's records make, to hold the table's rows against. */
export class MadeRows {
  private readonly offsets = new Set<number>();
  private readonly keys = new Set<string>();

  get size(): number {
    return Math.max(this.offsets.size, this.keys.size);
  }

  add(expectations: Expectation[]): void {
    for (const { record, rows } of expectations) {
      this.offsets.add(record.offset);
      for (const { identity, isDeletion } of rows)
        if (!isDeletion) this.keys.add(`${record.offset} ${identity}`);
    }
  }

  async *holdAgainst(table: AuditedTable, range: OriginRange): AsyncGenerator<RowFromRange[]> {
    for await (const rows of table.keysFrom(range, MOST_KEYS_AT_ONCE)) {
      yield rows.map((row) => {
        const offset = Number(row.get(ORIGIN.offset));
        const identity = table.identityOf(row);
        return { offset, row, identity, standing: this.standingOf(offset, identity) };
      });
    }
  }

  private standingOf(offset: number, identity: string): RowFromRange["standing"] {
    if (this.keys.has(`${offset} ${identity}`)) return "made";
    return this.offsets.has(offset) ? "not-made" : "no-record";
  }
}
