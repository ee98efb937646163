import { WeirError } from "@/lib/errors";
import { transportOf } from "./binary-array";
import { collapseKeys } from "./collapse-keys";
import type { Database } from "./database";
import type { Dialect } from "./dialect";
import { databaseMessageOf, isBadRow, isOverload, sqlStateOf } from "./failures";
import { quote, quoteTable } from "./identifiers";
import { RowIdentity } from "./row-identity";
import { displayName, type Row, type Table } from "./table";
import { Upsert, type UpsertOptions } from "./upsert";

export interface Rejection {
  row: Row;
  /** The database's own words. */
  reason: string;
}

export interface WriterOptions extends UpsertOptions {
  /** The caller knows that no key comes twice in a batch. */
  keysAreDistinct: boolean;
}

/** Runs just before each statement is sent, and throws to prevent it. */
type BeforeSending = () => void;

const UNIQUE_VIOLATION = "23505";

/**
 * Upserts rows and accounts for each: it is stored, replaced by a later row of the same key, or
 * returned with the reason. Any other outcome is thrown, and the whole write can be repeated.
 */
export class TableWriter {
  private readonly upserts = new Map<string, Upsert>();
  private readonly keyIndexes: number[];
  private readonly defaultedIndexes: number[];
  private readonly identity: RowIdentity;

  constructor(
    private readonly database: Database,
    private readonly dialect: Dialect,
    private readonly table: Table,
    private readonly options: WriterOptions,
  ) {
    const { columns } = table;
    const names = columns.map(({ name }) => name);
    const keyInputs = columns
      .filter(({ name }) => options.key.includes(name))
      .flatMap(({ name, generatedFrom }) => generatedFrom ?? [name]);
    this.keyIndexes = [...new Set(keyInputs)].map((name) => names.indexOf(name));
    this.defaultedIndexes = columns.flatMap(({ hasDefault, generatedFrom }, index) =>
      hasDefault && !generatedFrom ? [index] : [],
    );
    const withoutDefault = columns.filter(({ hasDefault }) => !hasDefault).map(({ name }) => name);
    this.identity = new RowIdentity(columns, keyInputs.length > 0 ? keyInputs : withoutDefault);
  }

  /**
   * Encodes the usual case, one statement that stores every row, so that the rows can be let go
   * while it waits its turn. If `send` resolves to false, follow it with `write`. Null for rows that
   * only `write` can account for.
   */
  prepare(
    rows: Row[],
  ): { send(beforeSending: BeforeSending): Promise<boolean>; newest: Row[] } | null {
    const [only, ...others] = this.groupByDefaults(this.newestOf(rows));
    if (!only || others.length > 0) return null;
    const [upsert, newest] = only;
    const { writesAtomically } = this.dialect;
    if (newest.length === 0 || !(writesAtomically || upsert.updatesOnConflict)) return null;
    return {
      send: this.sender(upsert.quickSql, upsert.parametersFor(newest), newest.length),
      newest,
    };
  }

  private sender(sql: string, values: Buffer[], rowCount: number) {
    return async (beforeSending: BeforeSending) => {
      try {
        const result = await this.send(sql, values, beforeSending);
        return this.dialect.writesAtomically || result.rowCount === rowCount;
      } catch (error) {
        if (isBadRow(error) || isOverload(error)) return false;
        throw error;
      }
    };
  }

  /** Those of `rows` that are in `deletes` remove the row of their key instead. */
  async write(
    rows: Row[],
    beforeSending: BeforeSending = () => {},
    deletes = new Set<Row>(),
  ): Promise<Rejection[]> {
    const rejections: Rejection[] = [];
    let remaining = rows;
    while (remaining.length > 0) {
      const newest = this.newestOf(remaining);
      const refused: Rejection[] = [];
      for (const [upsert, group] of this.groupByDefaults(
        newest.filter((row) => !deletes.has(row)),
      )) {
        if (group.length > 0) await this.writeMany({ upsert, beforeSending, refused }, group);
      }
      if (!this.options.keepExisting)
        await this.remove(
          newest.filter((row) => deletes.has(row)),
          beforeSending,
        );
      for (const rejection of refused) rejections.push(rejection);
      if (refused.length === 0 || newest.length === remaining.length) break;
      remaining = this.replacedBy(refused, remaining);
    }
    return rejections;
  }

  /** The rows that no later one of the same key replaces. */
  newestOf(rows: Row[]): Row[] {
    const mayRepeatKeys = this.keyIndexes.length > 0 && !this.options.keysAreDistinct;
    return mayRepeatKeys ? collapseKeys(rows, this.keyIndexes) : rows;
  }

  /** One key at a time: CrateDB's batched deletes miss rows that it has not refreshed. */
  private async remove(rows: Row[], beforeSending: BeforeSending): Promise<void> {
    if (rows.length === 0) return;
    const parts = this.table.columns
      .map((column, index) => ({ column, index, transport: transportOf(column, this.dialect) }))
      .filter(({ index }) => this.keyIndexes.includes(index));
    const conditions = parts.map(
      ({ column, transport }, n) =>
        `${quote(column.name)} = ${transport.convert(`(($${n + 1}::${transport.elementType}[])[1])`)}`,
    );
    const sql = `DELETE FROM ${quoteTable(this.table)} WHERE ${conditions.join(" AND ")}`;
    for (const row of rows) {
      await this.send(
        sql,
        parts.map(({ index, transport }) => transport.encode([row], index)),
        beforeSending,
      );
    }
  }

  /** The earlier rows that refused ones had displaced, which are now the newest of their keys. */
  private replacedBy(refused: Rejection[], rows: Row[]): Row[] {
    const keyOf = (row: Row) => JSON.stringify(this.keyIndexes.map((index) => String(row[index])));
    const refusedByKey = new Map(refused.map(({ row }) => [keyOf(row), row]));
    return rows.filter((row) => (refusedByKey.get(keyOf(row)) ?? row) !== row);
  }

  /** A column's default applies only when a statement leaves the column out. */
  private groupByDefaults(rows: Row[]): Map<Upsert, Row[]> {
    if (this.defaultedIndexes.length === 0) return new Map([[this.upsertWithout([]), rows]]);
    const groups = new Map<Upsert, Row[]>();
    for (const row of rows) {
      const upsert = this.upsertWithout(
        this.defaultedIndexes.filter((index) => row[index] === undefined),
      );
      const group = groups.get(upsert);
      if (group) group.push(row);
      else groups.set(upsert, [row]);
    }
    return groups;
  }

  private upsertWithout(indexes: number[]): Upsert {
    const upsert =
      this.upserts.get(indexes.join()) ??
      new Upsert(this.dialect, this.table, new Set(indexes), this.options);
    this.upserts.set(indexes.join(), upsert);
    return upsert;
  }

  private async writeMany(attempt: Attempt, rows: Row[]): Promise<void> {
    let doubted: Row[];
    try {
      doubted = await this.sendAndAudit(attempt, rows);
    } catch (error) {
      if (!isBadRow(error) && !(isOverload(error) && rows.length > 1)) throw error;
      if (rows.length > 1) {
        const half = Math.ceil(rows.length / 2);
        await this.writeMany(attempt, rows.slice(0, half));
        return this.writeMany(attempt, rows.slice(half));
      }
      if (this.dialect.writesAtomically) return refuse(attempt, rows, error);
      doubted = rows;
    }
    for (const row of doubted) await this.writeOne(attempt, row);
  }

  /** Returns the rows that may not have been stored: CrateDB drops rows without an error. */
  private async sendAndAudit({ upsert, beforeSending }: Attempt, rows: Row[]): Promise<Row[]> {
    const { writesAtomically } = this.dialect;
    const sql = upsert.manyRowsSql + (writesAtomically ? "" : this.identity.returningSql);
    const written = await this.send(sql, upsert.parametersFor(rows), beforeSending);
    const isComplete = writesAtomically || written.rows.length === rows.length;
    return isComplete ? [] : this.identity.notAmong(rows, written.rows);
  }

  private async writeOne(attempt: Attempt, row: Row): Promise<void> {
    const { upsert, beforeSending } = attempt;
    try {
      const { rowCount } = await this.send(
        upsert.oneRowSql,
        upsert.parametersFor([row]),
        beforeSending,
      );
      if (rowCount === 1) return;
    } catch (error) {
      const isPresent = !upsert.updatesOnConflict && sqlStateOf(error) === UNIQUE_VIOLATION;
      if (isPresent) return;
      if (isBadRow(error)) return refuse(attempt, [row], error);
      throw error;
    }
    throw new WeirError(
      "conflict",
      `CrateDB neither stored a row in ${displayName(this.table)} nor said why, as it does for a closed partition. Open the partition.`,
    );
  }

  private send(text: string, values: Buffer[], beforeSending: BeforeSending) {
    return this.database.withClient((client) => {
      beforeSending();
      return client.query({ text, values, rowMode: "array" });
    });
  }
}

interface Attempt {
  upsert: Upsert;
  beforeSending: BeforeSending;
  refused: Rejection[];
}

function refuse({ refused }: Attempt, rows: Row[], error: unknown): void {
  for (const row of rows) refused.push({ row, reason: databaseMessageOf(error) });
}
