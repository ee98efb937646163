import { quote } from "./identifiers";
import type { Column, Row } from "./table";

const RETURNABLE = new Set(["boolean", "integer", "float", "text", "time"]);

/** Recognises sent rows among those that CrateDB's RETURNING names. */
export class RowIdentity {
  readonly returningSql: string;
  private readonly columns: { column: Column; index: number }[];

  /** By the columns among `candidates` whose values come back as they were sent. */
  constructor(columns: Column[], candidates: string[]) {
    this.columns = columns
      .map((column, index) => ({ column, index }))
      .filter(({ column }) => candidates.includes(column.name) && column.generatedFrom === null)
      .filter(({ column }) => RETURNABLE.has(column.type.kind));
    const returned = this.columns.map(({ column }) =>
      column.type.kind === "time" ? `${quote(column.name)}::bigint` : quote(column.name),
    );
    this.returningSql = ` RETURNING ${returned.join(", ") || "_id"}`;
  }

  /** The rows that may be missing. Rows that look alike are all doubted unless all came back. */
  notAmong(rows: Row[], returned: unknown[][]): Row[] {
    const spell = (values: unknown[]) =>
      JSON.stringify(values.map((value) => String(value ?? null)));
    const identities = rows.map((row) => spell(this.columns.map(({ index }) => row[index])));

    const owed = new Map<string, number>();
    for (const identity of identities) owed.set(identity, (owed.get(identity) ?? 0) + 1);
    for (const identity of returned.map(spell)) owed.set(identity, (owed.get(identity) ?? 0) - 1);
    return rows.filter((_, place) => (owed.get(identities[place] ?? "") ?? 0) > 0);
  }
}
