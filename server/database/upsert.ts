import { type ColumnTransport, transportOf } from "./binary-array";
import type { Dialect } from "./dialect";
import { quote, quoteTable } from "./identifiers";
import type { Row, Table } from "./table";

type ColumnSql = (column: string) => string;

export interface Guard {
  /** SQL that is true when the incoming row may replace the stored one. */
  condition(stored: ColumnSql, incoming: ColumnSql): string;
  /** One of the columns that it reads, which holds an integer in every incoming row. */
  integerColumn: string;
}

export interface UpsertOptions {
  /** The columns on which rows conflict; none for a plain insert. */
  key: string[];
  guard: Guard | null;
  /** A row that is already there stays as it is. */
  keepExisting?: boolean;
}

/** The statements that write one choice of a table's columns. */
export class Upsert {
  /** Any number of rows, from one array per column. */
  readonly manyRowsSql: string;
  /** The same, but free to drop a row that the guard holds back; so only a full count proves anything. */
  readonly quickSql: string;
  /** Exactly one row. Only in this form does CrateDB say what is wrong with it. */
  readonly oneRowSql: string;
  /** Every row that conflicts counts as written, so writing it again is harmless and shows. */
  readonly updatesOnConflict: boolean;
  private readonly transports: { index: number; transport: ColumnTransport }[];

  constructor(
    dialect: Dialect,
    table: Table,
    leftOut: Set<number>,
    { key, guard, keepExisting }: UpsertOptions,
  ) {
    const written = table.columns
      .map((column, index) => ({ column, index, transport: transportOf(column, dialect) }))
      .filter(({ column, index }) => column.generatedFrom === null && !leftOut.has(index));
    this.transports = written;

    // Neither a key nor what a generated key column is computed from can be assigned.
    const fixed = new Set(key);
    for (const column of table.columns) {
      if (key.includes(column.name))
        for (const input of column.generatedFrom ?? []) fixed.add(input);
    }
    const names = written.map(({ column }) => column.name);
    const assigned = names.filter((name) => !fixed.has(name));
    this.updatesOnConflict = key.length > 0 && assigned.length > 0 && !keepExisting;

    const condition =
      guard?.condition(dialect.storedColumnSql, (name) => `excluded.${quote(name)}`) ?? null;
    const onConflictWith = (update: string) =>
      key.length > 0
        ? ` ON CONFLICT (${key.map(quote).join(", ")}) DO ${this.updatesOnConflict ? `UPDATE ${update}` : "NOTHING"}`
        : "";
    const onConflict = onConflictWith(dialect.updateSql(assigned, condition));
    const insert = `INSERT INTO ${quoteTable(table)}${dialect.storedRowAlias} (${names.map(quote).join(", ")})`;

    const arrays = written.map(({ transport }, n) => `$${n + 1}::${transport.elementType}[]`);
    const aliases = written.map((_, n) => `c${n}`);
    const selected = written.map(({ transport }, n) => transport.convert(`c${n}`));
    const insertMany = `${insert} (SELECT ${selected.join(", ")} FROM UNNEST(${arrays.join(", ")}) AS u(${aliases.join(", ")}))`;
    this.manyRowsSql = insertMany + onConflict;
    const tripwire = assigned.find((name) => name === guard?.integerColumn);
    const quickUpdate =
      condition && tripwire && dialect.updateOrDropSql?.(assigned, condition, tripwire);
    this.quickSql = quickUpdate ? insertMany + onConflictWith(quickUpdate) : this.manyRowsSql;

    // DO NOTHING would count a present row and a refused one alike; a duplicate's error tells them apart.
    const firsts = written.map(({ transport }, n) => transport.convert(`((${arrays[n]})[1])`));
    this.oneRowSql = `${insert} VALUES (${firsts.join(", ")})${this.updatesOnConflict ? onConflict : ""}`;
  }

  parametersFor(rows: Row[]): Buffer[] {
    return this.transports.map(({ index, transport }) => transport.encode(rows, index));
  }
}
