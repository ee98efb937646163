import { type ByteReader, type ByteWriter, readInt64, writeInt64 } from "./bytes";

/**
 * One of Kafka's wire types. Newer, "flexible" versions of a request write lengths as varints
 * and end each struct with tagged fields; the same schema serves both.
 */
export interface Codec<T> {
  read(from: ByteReader, flexible: boolean): T;
  write(to: ByteWriter, value: T, flexible: boolean): void;
}

export type ValueOf<C> = C extends Codec<infer T> ? T : never;

function fixed<T>(
  size: number,
  read: (data: Buffer, at: number) => T,
  write: (data: Buffer, value: T, at: number) => void,
): Codec<T> {
  return {
    read: (from) => read(from.data, from.skip(size)),
    write(to, value) {
      const at = to.reserve(size);
      write(to.data, value, at);
    },
  };
}

function integer(size: number): Codec<number> {
  return fixed(
    size,
    (data, at) => data.readIntBE(at, size),
    (data, value, at) => data.writeIntBE(value, at, size),
  );
}

export const int8 = integer(1);
export const int16 = integer(2);
export const int32 = integer(4);
export const int64 = fixed(8, readInt64, writeInt64);

export const boolean = fixed(
  1,
  (data, at) => data[at] !== 0,
  (data, value, at) => data.writeInt8(value ? 1 : 0, at),
);

/** In base64url, as Kafka's own tools print topic ids. */
export const uuid = fixed(
  16,
  (data, at) => data.toString("base64url", at, at + 16),
  (data, value, at) => data.fill(0, at, at + 16).write(value, at, 16, "base64url"),
);

/** A length, then that many things; the length -1 means null. */
function counted<T extends { length: number }>(
  classicLength: Codec<number>,
  read: (from: ByteReader, length: number, flexible: boolean) => T,
  write: Codec<T>["write"],
): Codec<T | null> {
  return {
    read(from, flexible) {
      const length = flexible ? from.unsignedVarint() - 1 : classicLength.read(from, false);
      return length < 0 ? null : read(from, length, flexible);
    },
    write(to, value, flexible) {
      const length = value?.length ?? -1;
      if (flexible) to.unsignedVarint(length + 1);
      else classicLength.write(to, length, false);
      if (value !== null) write(to, value, flexible);
    },
  };
}

function rawBytes(classicLength: Codec<number>): Codec<Buffer | null> {
  return counted<Buffer>(
    classicLength,
    (from, length) => from.bytes(length),
    (to, value) => to.bytes(value),
  );
}

function orEmpty<T>(nullable: Codec<T | null>, empty: () => T): Codec<T> {
  return {
    read: (from, flexible) => nullable.read(from, flexible) ?? empty(),
    write: nullable.write,
  };
}

export const bytes = orEmpty(rawBytes(int32), () => Buffer.alloc(0));

const stringBytes = rawBytes(int16);
export const nullableString: Codec<string | null> = {
  read: (from, flexible) => stringBytes.read(from, flexible)?.toString() ?? null,
  write: (to, value, flexible) =>
    stringBytes.write(to, value === null ? null : Buffer.from(value), flexible),
};
export const string = orEmpty(nullableString, () => "");

export function nullableArray<T>(item: Codec<T>): Codec<T[] | null> {
  return counted<T[]>(
    int32,
    (from, length, flexible) => {
      const items: T[] = [];
      while (items.length < length) items.push(item.read(from, flexible));
      return items;
    },
    (to, items, flexible) => {
      for (const value of items) item.write(to, value, flexible);
    },
  );
}

export function array<T>(item: Codec<T>): Codec<T[]> {
  return orEmpty(nullableArray(item), () => []);
}

export type Fields = Record<string, Codec<unknown>>;
export type Struct<F extends Fields> = { [Name in keyof F]: ValueOf<F[Name]> };

/** Fields go on the wire in the order they are declared. */
export function struct<F extends Fields>(fields: F): Codec<Struct<F>> {
  const entries = Object.entries(fields);
  return {
    read(from, flexible) {
      const value: Record<string, unknown> = {};
      for (const [name, field] of entries) value[name] = field.read(from, flexible);
      if (flexible) skipTaggedFields(from);
      return value as Struct<F>;
    },
    write(to, value, flexible) {
      for (const [name, field] of entries) field.write(to, value[name], flexible);
      if (flexible) to.unsignedVarint(0);
    },
  };
}

export function arrayOf<F extends Fields>(fields: F): Codec<Struct<F>[]> {
  return array(struct(fields));
}

export function skipTaggedFields(from: ByteReader): void {
  for (let left = from.unsignedVarint(); left > 0; left--) {
    from.unsignedVarint();
    from.skip(from.unsignedVarint());
  }
}
