import { WeirError } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import { DAY_MS } from "@/lib/values/time";
import type { Database } from "@/server/database/database";
import { quote, quoteTable } from "@/server/database/identifiers";
import { displayName, type Table } from "@/server/database/table";
import {
  INTERVALS,
  type Interval,
  partitionColumnOf,
  partitionInputsOf,
} from "@/server/ingest/mapping/event-time";
import { ORIGIN } from "@/server/ingest/origin";

const DELETE_AT_ONCE = 50_000;

/** Which of a table's rows are too old to keep. */
export class Retention {
  /** A row's time is the first of these that has a value. */
  readonly timeColumns: string[];
  private readonly interval: Interval | undefined;

  constructor(
    private readonly table: Table,
    private readonly days: number,
    eventTime: JobSpec["destination"]["eventTime"],
  ) {
    this.interval = INTERVALS.find((interval) =>
      table.primaryKey.includes(partitionColumnOf(interval)),
    );
    const isTime = (name: string) =>
      table.columns.some((column) => column.name === name && column.type.kind === "time");
    this.timeColumns = this.interval
      ? partitionInputsOf(table)
      : [eventTime ?? "", ORIGIN.timestamp].filter(isTime);
    if (this.timeColumns.length > 0) return;
    throw new WeirError(
      "invalid",
      `Retention needs a time column in ${displayName(table)}. Name one in destination.eventTime, or remove retentionDays.`,
    );
  }

  /** Rows before this are expired. With partitions, only once the whole partition is. */
  boundary(now: number): number {
    const limit = new Date(now - this.days * DAY_MS);
    const [year, month, day] = [limit.getUTCFullYear(), limit.getUTCMonth(), limit.getUTCDate()];
    switch (this.interval) {
      case "year":
        return Date.UTC(year, 0, 1);
      case "month":
        return Date.UTC(year, month, 1);
      case "week":
        return Date.UTC(year, month, day - ((limit.getUTCDay() + 6) % 7));
      case "day":
        return Date.UTC(year, month, day);
      default:
        return limit.getTime();
    }
  }

  /** Returns a sentence on what went, if anything did. */
  async removeExpired(database: Database, now: number): Promise<string | null> {
    const boundary = new Date(this.boundary(now)).toISOString();
    const table = quoteTable(this.table);
    // A condition on the partition column alone makes CrateDB drop whole partitions.
    const time = this.interval
      ? partitionColumnOf(this.interval)
      : `COALESCE(${this.timeColumns.map(quote).join(", ")})`;
    const expired = `FROM ${table} WHERE ${time} < '${boundary}'`;
    const isCrateDb = (await database.server()).dialect.product === "CrateDB";

    const anyLeft = async () => (await database.rows(`SELECT 1 ${expired} LIMIT 1`)).length > 0;
    if (!(await anyLeft())) return null;
    if (isCrateDb) {
      await database.rows(`DELETE ${expired}`);
    } else {
      const some = `SELECT tableoid, ctid ${expired} LIMIT ${DELETE_AT_ONCE}`;
      do await database.rows(`DELETE FROM ${table} WHERE (tableoid, ctid) IN (${some})`);
      while (await anyLeft());
    }
    return `Removed the ${this.interval ? "partitions" : "rows"} from before ${boundary}.`;
  }
}
