import { createHash } from "node:crypto";
import type { ColumnSpec } from "@/lib/schemas/job-spec";
import { snakeCase } from "@/lib/values/infer";
import { isOriginColumn } from "@/server/ingest/origin";
import { INTERVALS, partitionColumnOf } from "./event-time";

/** PostgreSQL cuts names at 63 bytes; this leaves room for both suffixes below. */
const MAX_NAME_BYTES = 48;

/** Holds, as JSON, the fields that came after the table reached its limit of columns. */
export const OVERFLOW_COLUMN = "weir_overflow";

/** True in a row that a tombstone deleted. */
export const DELETED_COLUMN = "weir_deleted";

/** Beside a column that keeps a time too fine for the database, this one holds it as a time. */
export const timeColumnBeside = (column: string) => `${column}_as_time`;

/** Lower case, with `_` for anything but letters and digits. */
export function plainName(text: string): string {
  const words = text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}_]/gu, "_");
  return words.replace(/^_+/, "") || "field";
}

/** For a field whose plain name is taken or too long. Every worker derives the same one. */
function distinctName(field: string): string {
  const bytes = Buffer.alloc(MAX_NAME_BYTES);
  const start = bytes.toString("utf8", 0, bytes.write(plainName(field)));
  return `${start}_${createHash("sha256").update(field).digest("hex").slice(0, 4)}`;
}

const OWN_COLUMNS = new Set([OVERFLOW_COLUMN, DELETED_COLUMN, ...INTERVALS.map(partitionColumnOf)]);
const POSTGRES_SYSTEM_COLUMNS = new Set(["tableoid", "ctid", "xmin", "xmax", "cmin", "cmax"]);

/** A column that Weir fills, and no field. */
export const isOwnColumn = (name: string) => isOriginColumn(name) || OWN_COLUMNS.has(name);

/** Decides which column a field fills, and what a new field's column is called. */
export class ColumnNames {
  private readonly columns: Set<string>;
  private readonly byLowerCase: Map<string, string>;
  private readonly columnOfField = new Map<string, string>();
  private readonly fieldOfColumn = new Map<string, string>();

  constructor(columns: string[], specs: ColumnSpec[]) {
    this.columns = new Set(columns);
    this.byLowerCase = new Map(columns.map((name) => [name.toLowerCase(), name]));
    for (const { field, name } of specs) this.bind(field, name);
  }

  /** An existing column for the field that no other field is bound to. */
  find(field: string): string | undefined {
    const bound = this.columnOfField.get(field);
    if (bound !== undefined) return this.columns.has(bound) ? bound : undefined;
    const candidates = [
      distinctName(field),
      field,
      plainName(field),
      plainName(snakeCase(field)),
      this.byLowerCase.get(field.toLowerCase()) ?? field,
    ];
    return candidates.find((name) => this.columns.has(name) && this.isFree(name));
  }

  /** Gives each field a column, existing or new. Fields that spell a name exactly choose first. */
  assign(fields: string[]): Map<string, string> {
    const isExact = (field: string) => this.columns.has(field) || plainName(field) === field;
    for (const field of [...fields.filter(isExact), ...fields.filter((field) => !isExact(field))]) {
      this.bind(field, this.columnOfField.get(field) ?? this.find(field) ?? this.newName(field));
    }
    return new Map(fields.map((field) => [field, this.columnOfField.get(field) ?? field]));
  }

  private newName(field: string): string {
    const name = plainName(field);
    const isUsable =
      this.isFree(name) &&
      !POSTGRES_SYSTEM_COLUMNS.has(name) &&
      Buffer.byteLength(name) <= MAX_NAME_BYTES;
    return isUsable ? name : distinctName(field);
  }

  private isFree(name: string): boolean {
    return !isOwnColumn(name) && !this.fieldOfColumn.has(name);
  }

  private bind(field: string, name: string): void {
    this.columnOfField.set(field, name);
    this.fieldOfColumn.set(name, field);
  }
}
