import { WeirError } from "@/lib/errors";
import type { AuditRange, Cell, RowOrigin } from "@/lib/schemas/audit";
import type { Database } from "@/server/database/database";
import { refreshTable } from "@/server/database/ddl";
import { quoteTable } from "@/server/database/identifiers";
import {
  type Condition,
  readRows,
  readRowsByKey,
  type StoredRow,
} from "@/server/database/read-rows";
import { type Column, displayName, type Table } from "@/server/database/table";
import { hasOrigin, isOriginKey, ORIGIN } from "@/server/ingest/origin";
import type { Source } from "@/server/ingest/pipeline";
import { isOpaque, showCell, spellCell } from "./compare-values";

/** Offsets of one partition, from `from` up to but not including `to`. */
export interface OriginRange extends Source {
  from: number;
  to: number;
}

/** The job's table, as Verify, Trace and Reload read it. */
export class AuditedTable {
  readonly hasOrigin: boolean;
  /** No two records make rows with one key. */
  readonly isOriginKeyed: boolean;
  /** What identifies a row: the key, with each generated column replaced by its inputs. */
  readonly keyColumns: Column[];
  /** Those by which rows are looked up. A generated column's inputs may be NULL, which matches nothing. */
  readonly lookupColumns: Column[];

  constructor(
    private readonly database: Database,
    readonly table: Table,
    key: string[],
  ) {
    this.hasOrigin = hasOrigin(table);
    this.isOriginKeyed = isOriginKey(key);
    const inputs = key.flatMap((name) => this.named([name])[0]?.generatedFrom ?? [name]);
    this.keyColumns = this.named([...new Set(inputs)]);
    const given = this.keyColumns.filter(({ name }) => key.includes(name));
    this.lookupColumns = given.length > 0 ? given : this.keyColumns;
  }

  get name(): string {
    return displayName(this.table);
  }

  named(names: string[]): Column[] {
    return names.flatMap((name) => this.table.columns.filter((column) => column.name === name));
  }

  requireKey(): void {
    const opaque = this.keyColumns.find(({ type }) => isOpaque(type));
    if (this.keyColumns.length > 0 && !opaque) return;
    const cause = opaque
      ? `its key column \`${opaque.name}\` is ${opaque.sqlType.toUpperCase()}, which the database spells in its own way`
      : "it has no key";
    throw new WeirError(
      "invalid",
      `A record's row cannot be looked up in ${this.name}, as ${cause}. Load a table whose key is text, numbers, times or UUIDs.`,
    );
  }

  /** Equal for rows that the table takes to be one. */
  identityOf(row: StoredRow): string {
    return this.keyColumns.map((column) => spellCell(row.get(column.name) ?? null, column)).join();
  }

  cellsOf(row: StoredRow, columns = this.table.columns): Cell[] {
    return columns.map((column) => ({
      column: column.name,
      value: showCell(row.get(column.name) ?? null, column),
    }));
  }

  /** CrateDB's lookups and deletes see only the rows that were written before this. */
  refresh(): Promise<void> {
    return refreshTable(this.database, this.table);
  }

  /** The stored rows that have these rows' keys, and perhaps others, by identity. */
  async lookUp(rows: StoredRow[]): Promise<Map<string, StoredRow>> {
    const { database, table, lookupColumns } = this;
    const keys = rows.map((row) => lookupColumns.map(({ name }) => row.get(name)));
    const found = await readRowsByKey(database, table, table.columns, lookupColumns, keys);
    return new Map(found.map((row) => [this.identityOf(row), row]));
  }

  rowsFrom(range: OriginRange, limit: number): Promise<StoredRow[]> {
    return readRows(this.database, this.table, this.table.columns, within(range), limit);
  }

  /** The offset and key of every row from the range, in lists of about `most` at most. */
  async *keysFrom(range: OriginRange, most: number): AsyncGenerator<StoredRow[]> {
    const columns = [...this.named([ORIGIN.offset]), ...this.keyColumns];
    const limit = range.to - range.from > 1 ? most : undefined;
    const rows = await readRows(this.database, this.table, columns, within(range), limit);
    if (rows.length !== limit) return yield rows;

    rows.length = 0;
    const middle = Math.floor((range.from + range.to) / 2);
    yield* this.keysFrom({ ...range, to: middle }, most);
    yield* this.keysFrom({ ...range, from: middle }, most);
  }

  countFrom(range: OriginRange, { since, until }: AuditRange = {}): Promise<number> {
    const where = within(range);
    for (const [time, operator] of [
      [since, ">="],
      [until, "<"],
    ]) {
      if (!time) continue;
      where.values.push(new Date(time).toISOString());
      where.sql += ` AND ${ORIGIN.timestamp} ${operator} $${where.values.length}::timestamptz`;
    }
    return this.count(where);
  }

  async removeFrom(source: Source, offsets: number[]): Promise<void> {
    const where = ofSource(source, `${ORIGIN.offset} = ANY($4::bigint[])`, offsets);
    const sql = `DELETE FROM ${quoteTable(this.table)} WHERE ${where.sql}`;
    await this.database.rows(sql, where.values);
    // CrateDB reports no error for a shard that it could not delete from.
    await this.refresh();
    if ((await this.count(where)) === 0) return;
    throw new WeirError(
      "unavailable",
      `${this.name} kept rows that were to be deleted. Check that none of its partitions is closed or blocks writes.`,
    );
  }

  private async count({ sql, values }: Condition): Promise<number> {
    const [row] = await this.database.rows<{ total: string }>(
      `SELECT count(*) AS total FROM ${quoteTable(this.table)} WHERE ${sql}`,
      values,
    );
    return Number(row?.total);
  }
}

function ofSource(source: Source, offsetSql: string, ...offsets: unknown[]): Condition {
  return {
    sql: `${ORIGIN.topic} = $1 AND ${ORIGIN.generation} = $2 AND ${ORIGIN.partition} = $3 AND ${offsetSql}`,
    values: [source.topic, source.generation, source.partition, ...offsets],
  };
}

const within = (range: OriginRange) =>
  ofSource(range, `${ORIGIN.offset} >= $4 AND ${ORIGIN.offset} < $5`, range.from, range.to);

export const originAt = ({ topic, generation, partition }: Source, offset: number): RowOrigin => ({
  topic,
  generation,
  partition,
  offset: String(offset),
});

/** Null for a row of a table without origin columns, or from before it had them. */
export function originOf(row: StoredRow): RowOrigin | null {
  const [topic, offset] = [row.get(ORIGIN.topic), row.get(ORIGIN.offset)];
  const [generation, partition] = [row.get(ORIGIN.generation), row.get(ORIGIN.partition)];
  const isWhole =
    typeof topic === "string" &&
    typeof generation === "number" &&
    typeof partition === "number" &&
    typeof offset === "number";
  return isWhole ? originAt({ topic, generation, partition }, offset) : null;
}

export const describeOrigin = ({ topic, partition, offset }: RowOrigin) =>
  `offset ${offset} of partition ${partition} of \`${topic}\``;
