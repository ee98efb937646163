import type { JobSpec } from "@/lib/schemas/job-spec";
import { type Cast, compileCast } from "@/lib/values/cast";
import type { Json, JsonObject } from "@/lib/values/json";
import { abbreviate, Misfit } from "@/lib/values/misfit";
import type { Column, Row, Table } from "@/server/database/table";
import { BadRecord } from "@/server/formats/bad-record";
import { ColumnNames, isOwnColumn, OVERFLOW_COLUMN, timeColumnBeside } from "./column-names";

/** Field names can be data, such as ids, so the cache of them is bounded. */
const MAX_REMEMBERED_FIELDS = 10_000;

interface Slot {
  column: Column;
  index: number;
  cast: Cast;
  /** The time column that is filled from the same field. */
  beside: Slot | null;
}

/** Turns a JSON object into a row of one version of a table. */
export class RowMapper {
  /** The fields of the last object that the table has no place for, in whole or in part. */
  readonly homeless: string[] = [];
  private readonly names: ColumnNames;
  private readonly slots = new Map<string, Slot | "ignored" | "unknown">();
  private readonly required: Slot[];
  private readonly overflow: Slot | null;
  private hasUndeclaredChild = false;

  constructor(
    private readonly table: Table,
    private readonly key: string[],
    private readonly destination: JobSpec["destination"],
  ) {
    this.names = new ColumnNames(
      table.columns.map(({ name }) => name),
      destination.columns ?? [],
    );
    this.overflow = this.slotOfColumn(OVERFLOW_COLUMN);
    this.required = table.columns
      .filter(({ name, generatedFrom }) => !generatedFrom && !isOwnColumn(name))
      .filter(({ name, nullable, hasDefault }) => key.includes(name) || (!nullable && !hasDefault))
      .flatMap(({ name }) => this.slotOfColumn(name) ?? []);
  }

  /** Throws a `BadRecord` that names the field. Follow it with `requireValues`. */
  map(document: JsonObject): Row {
    const row: Row = new Array(this.table.columns.length);
    if (this.homeless.length > 0) this.homeless.length = 0;

    for (const field in document) {
      const slot = this.slots.get(field) ?? this.learn(field);
      const value = document[field] ?? null;
      if (typeof slot === "string") {
        if (slot === "unknown" && value !== null) this.homeless.push(field);
        continue;
      }
      if (row[slot.index] !== undefined) throw sharedColumn(field, slot.column);
      this.fill(row, slot, field, value);
      if (slot.beside) this.fill(row, slot.beside, field, value);
      if (this.hasUndeclaredChild) this.homeless.push(field);
    }
    return row;
  }

  /** The field that is the whole key, if one is. */
  get soleKeyField(): string | undefined {
    const [only, ...others] = this.keySlots;
    if (!only || others.length > 0) return undefined;
    return (
      this.destination.columns?.find(({ name }) => name === only.column.name)?.field ??
      only.column.name
    );
  }

  /** A row of nothing but the key. */
  mapKey(fields: JsonObject): Row {
    const row = this.map(fields);
    this.requireValues(row, this.keySlots);
    return row;
  }

  private get keySlots(): Slot[] {
    return this.required.filter(({ column }) => this.key.includes(column.name));
  }

  requireValues(row: Row, slots = this.required): void {
    for (const { index, column } of slots) {
      if (row[index] !== undefined && row[index] !== null) continue;
      const role = this.key.includes(column.name) ? "is part of the table's key" : "is NOT NULL";
      throw new BadRecord(
        `The record has no value for \`${column.name}\`, which ${role}.`,
        column.name,
      );
    }
  }

  /** Keeps the last object's homeless fields whole in the overflow column, if there is one. */
  overflowInto(row: Row, document: JsonObject): boolean {
    if (!this.overflow) return false;
    const fields = Object.fromEntries(
      this.homeless.map((field) => [field, document[field] ?? null]),
    );
    this.fill(row, this.overflow, OVERFLOW_COLUMN, fields);
    return true;
  }

  private fill(row: Row, slot: Slot, field: string, value: Json): void {
    this.hasUndeclaredChild = false;
    try {
      row[slot.index] = value === null ? null : slot.cast(value);
    } catch (thrown) {
      if (!(thrown instanceof Misfit)) throw thrown;
      const place = abbreviate([field, ...thrown.path].join("."), 200);
      const { name, sqlType } = slot.column;
      throw new BadRecord(
        `Field \`${place}\` holds ${thrown.example}, which ${thrown.problem} (column \`${name}\` is ${sqlType.toUpperCase()}).`,
        place,
        `Holds a value that ${thrown.problem}`,
      );
    }
  }

  private learn(field: string): Slot | "ignored" | "unknown" {
    const name = this.names.find(field);
    const slot = name === undefined ? null : this.slotOfColumn(name);
    // The database computes a generated column, and would refuse a value for it.
    const isIgnored = this.destination.ignore?.includes(field) || slot?.column.generatedFrom;
    const found = isIgnored ? "ignored" : (slot ?? "unknown");
    if (this.slots.size < MAX_REMEMBERED_FIELDS) this.slots.set(field, found);
    return found;
  }

  private slotOfColumn(name: string): Slot | null {
    const index = this.table.columns.findIndex((column) => column.name === name);
    const column = this.table.columns[index];
    if (!column) return null;

    const specs = this.destination.columns ?? [];
    const epochUnit = specs.find(
      (spec) => spec.name === name || timeColumnBeside(spec.name) === name,
    )?.epochUnit;
    const type = column.type.kind === "time" ? { ...column.type, epochUnit } : column.type;
    const cast = compileCast(type, () => {
      this.hasUndeclaredChild = true;
    });
    const besideName = timeColumnBeside(name);
    const beside = specs.some((spec) => spec.name === besideName)
      ? null
      : this.slotOfColumn(besideName);
    return { column, index, cast, beside: beside?.column.type.kind === "time" ? beside : null };
  }
}

function sharedColumn(field: string, column: Column): BadRecord {
  return new BadRecord(
    `Field \`${abbreviate(field)}\` and another field both match the column \`${column.name}\`. Give each its own in destination.columns.`,
    abbreviate(field),
  );
}
