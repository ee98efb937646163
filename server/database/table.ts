import type { Value, ValueType } from "@/lib/values/types";

export interface TableId {
  schema: string;
  name: string;
}

export interface Column {
  name: string;
  type: ValueType;
  /** The type as the database spells it. */
  sqlType: string;
  nullable: boolean;
  hasDefault: boolean;
  /** For a column that the database computes, the columns that it reads. */
  generatedFrom: string[] | null;
}

export interface Table extends TableId {
  columns: Column[];
  primaryKey: string[];
  /** Other sets of columns on which an upsert can conflict. */
  uniqueKeys: string[][];
}

/** A column to create; a longer path is a field of an object column. */
export interface NewColumn {
  path: string[];
  type: ValueType;
}

/** Values in the order of the table's columns. `undefined` leaves a column to its default. */
export type Row = (Value | undefined)[];

export const displayName = (table: TableId) => `${table.schema}.${table.name}`;
