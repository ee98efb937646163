import { formatInstant, type Instant } from "@/lib/values/time";
import type { Row, Table } from "@/server/database/table";
import { BadRecord } from "@/server/formats/bad-record";
import { isPlausible, millisecondsOf, PLAUSIBLE_TIMES, partitionInputsOf } from "./event-time";

export interface Expiry {
  timeColumns: string[];
  boundary(now: number): number;
}

/** Keeps a row from making a partition for an implausible time, or reviving an expired one. */
export class TimeCheck {
  private readonly partitionInputs: number[];
  private readonly expiryInputs: number[];
  private now = 0;
  private expiredBefore = -Infinity;

  constructor(
    private readonly table: Table,
    private readonly expiry: Expiry | null,
  ) {
    const indexOf = (name: string) => table.columns.findIndex((column) => column.name === name);
    this.partitionInputs = partitionInputsOf(table).map(indexOf);
    this.expiryInputs = expiry?.timeColumns.map(indexOf) ?? [];
  }

  setNow(now: number): void {
    this.now = now;
    this.expiredBefore = this.expiry?.boundary(now) ?? -Infinity;
  }

  /** False for an expired row. Throws a `BadRecord` for an implausible one. */
  keeps(row: Row): boolean {
    const partitioning = firstWithValue(row, this.partitionInputs);
    if (partitioning >= 0 && !isPlausible(millisecondsOf(row[partitioning] as Instant), this.now)) {
      const name = this.table.columns[partitioning]?.name ?? "";
      const time = formatInstant(row[partitioning] as Instant);
      throw new BadRecord(
        `\`${name}\` is ${time}, but partitions are made only for times ${PLAUSIBLE_TIMES}.`,
        name,
        "Implausible time",
      );
    }
    const expiring = firstWithValue(row, this.expiryInputs);
    return expiring < 0 || millisecondsOf(row[expiring] as Instant) >= this.expiredBefore;
  }
}

function firstWithValue(row: Row, indexes: number[]): number {
  for (const index of indexes) if (row[index] !== undefined && row[index] !== null) return index;
  return -1;
}
