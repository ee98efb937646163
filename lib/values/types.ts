import type { EpochUnit } from "@/lib/schemas/job-spec";
import type { ExactNumber } from "./json";

export interface TextType {
  kind: "text";
  maxCharacters?: number;
  maxBytes?: number;
  refusesNul?: boolean;
  /** Too long to index, which some databases must be told. */
  long?: boolean;
}

export interface DecimalType {
  kind: "decimal";
  /** Absent when any number of digits fits. */
  size?: { precision: number; scale: number };
}

export interface TimeType {
  kind: "time";
  /** Digits after the second, at most 6. */
  precision: number;
  epochUnit?: EpochUnit;
}

export interface ObjectType {
  kind: "object";
  fields: Map<string, ValueType>;
  /** Keeps fields that it does not declare. */
  open?: boolean;
}

/** What a column can hold. */
export type ValueType =
  | { kind: "boolean" }
  | { kind: "integer"; bits: 8 | 16 | 32 | 64 }
  | { kind: "float"; bits: 32 | 64 }
  | DecimalType
  | TextType
  | TimeType
  | { kind: "date" }
  | { kind: "point" }
  /** Any JSON value, kept as its text. */
  | { kind: "json"; refusesNul?: boolean }
  | ObjectType
  | { kind: "array"; element: ValueType }
  /** A type that only the database can parse, such as an enum; `name` is its SQL. `accepts` keeps out text that it would change. */
  | { kind: "other"; name: string; accepts?: RegExp };

/**
 * A value after its cast. An integer is a bigint only past 2^53; a decimal is plain digits in a
 * string; a time is an `Instant`; dates, points, JSON and other types are text.
 */
export type Value =
  null | boolean | number | bigint | string | ExactNumber | Value[] | { [key: string]: Value };

/** What a database can store, as far as choosing column types goes. */
export interface TypeLimits {
  timePrecision: 3 | 6;
  /** Null when NUMERIC needs no size. */
  decimalDigits: number | null;
  /** Objects and arrays have typed children; otherwise they are stored as JSON. */
  typedObjects: boolean;
  /** The most columns that Weir gives a table, not counting the fields of objects. */
  topColumns: number;
}
