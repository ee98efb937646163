import type { Value } from "@/lib/values/types";
import type { Dialect } from "./dialect";
import type { Column, Row } from "./table";

/** How one column's values travel: as a binary array, the fastest way into either database. */
export interface ColumnTransport {
  /** The SQL type of the array's elements. */
  elementType: string;
  /** Turns one element into the column's type. */
  convert(expression: string): string;
  encode(rows: Row[], index: number): Buffer;
}

const HEADER_BYTES = 20;
const TEXT_OID = 25;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

type Write = (view: DataView, at: number, value: Value) => void;

export function transportOf(column: Column, dialect: Dialect): ColumnTransport {
  const { type } = column;
  switch (type.kind) {
    case "boolean":
      return fixedWidth("boolean", 16, 1, (view, at, value) => view.setUint8(at, Number(value)));
    case "integer":
      return fixedWidth("bigint", 20, 8, (view, at, value) =>
        writeInt64(view, at, value as number | bigint),
      );
    case "float":
      return fixedWidth("double precision", 701, 8, (view, at, value) =>
        view.setFloat64(at, value as number),
      );
    case "time":
      // Cast to a zoneless column, an instant would be read in the session's zone.
      return /without time zone/i.test(column.sqlType)
        ? fixedWidth("timestamp without time zone", 1114, 8, writeInstant)
        : fixedWidth("timestamptz", 1184, 8, writeInstant);
    case "text":
      return text((value) => value as string, unchanged);
    default: {
      const { toText, fromText } = dialect.textTransport(column);
      return text(toText, fromText);
    }
  }
}

const unchanged = (expression: string) => expression;

function fixedWidth(
  elementType: string,
  oid: number,
  width: number,
  write: Write,
): ColumnTransport {
  const encode = (rows: Row[], index: number) => {
    const { bytes, view } = startArray(oid, rows.length, rows.length * width);
    let at = HEADER_BYTES;
    for (const row of rows) {
      const value = row[index] ?? null;
      view.setInt32(at, value === null ? -1 : width);
      at += 4;
      if (value === null) continue;
      write(view, at, value);
      at += width;
    }
    return bytes.subarray(0, at);
  };
  return { elementType, convert: unchanged, encode };
}

function text(
  toText: (value: Value) => string,
  convert: ColumnTransport["convert"],
): ColumnTransport {
  const encode = (rows: Row[], index: number) => {
    let characters = 0;
    const texts = rows.map((row) => {
      const value = row[index] ?? null;
      if (value === null) return null;
      const spelled = toText(value);
      characters += spelled.length;
      return spelled;
    });

    const { bytes, view } = startArray(TEXT_OID, rows.length, characters * 3);
    let at = HEADER_BYTES;
    for (const spelled of texts) {
      const length = spelled === null ? -1 : bytes.write(spelled, at + 4);
      view.setInt32(at, length);
      at += 4 + Math.max(length, 0);
    }
    return bytes.subarray(0, at);
  };
  return { elementType: "text", convert, encode };
}

function startArray(oid: number, length: number, valueBytes: number) {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + length * 4 + valueBytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // Dimensions, may hold nulls, element type, length, lower bound.
  for (const [place, word] of [1, 1, oid, length, 1].entries()) view.setInt32(place * 4, word);
  return { bytes, view };
}

function writeInt64(view: DataView, at: number, value: number | bigint): void {
  if (typeof value === "bigint") {
    view.setBigInt64(at, value);
  } else {
    view.setInt32(at, Math.floor(value / 2 ** 32));
    view.setUint32(at + 4, value >>> 0);
  }
}

/** The wire counts microseconds from the year 2000. */
function writeInstant(view: DataView, at: number, value: Value): void {
  if (typeof value === "bigint") {
    writeInt64(view, at, value - BigInt(POSTGRES_EPOCH_MS) * 1000n);
  } else {
    const ms = (value as number) - POSTGRES_EPOCH_MS;
    writeInt64(view, at, Number.isSafeInteger(ms * 1000) ? ms * 1000 : BigInt(ms) * 1000n);
  }
}
