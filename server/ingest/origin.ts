import type { ValueType } from "@/lib/values/types";
import type { NewColumn, Table } from "@/server/database/table";
import type { Guard } from "@/server/database/upsert";

/** The columns that say which record a row came from. */
export const ORIGIN = {
  topic: "kafka_topic",
  generation: "kafka_generation",
  partition: "kafka_partition",
  offset: "kafka_offset",
  timestamp: "kafka_timestamp",
  /** Only where a record makes several rows. */
  index: "kafka_index",
} as const;

const ORIGIN_TYPES: Record<string, ValueType> = {
  [ORIGIN.topic]: { kind: "text" },
  [ORIGIN.generation]: { kind: "integer", bits: 32 },
  [ORIGIN.partition]: { kind: "integer", bits: 32 },
  [ORIGIN.offset]: { kind: "integer", bits: 64 },
  [ORIGIN.timestamp]: { kind: "time", precision: 3 },
  [ORIGIN.index]: { kind: "integer", bits: 32 },
};

const RECORD_KEY: string[] = [ORIGIN.topic, ORIGIN.generation, ORIGIN.partition, ORIGIN.offset];

export const isOriginColumn = (name: string) => Object.hasOwn(ORIGIN_TYPES, name);

export function originColumns(withIndex: boolean): NewColumn[] {
  return Object.entries(ORIGIN_TYPES)
    .filter(([name]) => withIndex || name !== ORIGIN.index)
    .map(([name, type]) => ({ path: [name], type }));
}

export const originKey = (withIndex: boolean) =>
  withIndex ? [...RECORD_KEY, ORIGIN.index] : RECORD_KEY;

/** No two records share such a key. */
export const isOriginKey = (key: string[]) => RECORD_KEY.every((name) => key.includes(name));

export function hasOrigin(table: Table): boolean {
  return originColumns(false).every(({ path }) =>
    table.columns.some(({ name }) => name === path[0]),
  );
}

/** The first origin column whose type could not hold what Weir puts there. */
export function misdeclaredOriginColumn(table: Table): string | undefined {
  return table.columns.find(
    ({ name, type }) => isOriginColumn(name) && ORIGIN_TYPES[name]?.kind !== type.kind,
  )?.name;
}

/**
 * Nothing can stop a late write from a frozen worker, so a row replaces another only when it is
 * not older: by generation, then by offset within a partition and by record time across them.
 */
export const notOlder: Guard = { condition: notOlderSql, integerColumn: ORIGIN.offset };

function notOlderSql(stored: (column: string) => string, incoming: typeof stored): string {
  const is = (column: string, operator: string) =>
    `${incoming(column)} ${operator} ${stored(column)}`;
  return `(CASE
    WHEN ${stored(ORIGIN.offset)} IS NULL OR ${stored(ORIGIN.timestamp)} IS NULL THEN TRUE
    WHEN ${is(ORIGIN.topic, "=")} AND ${is(ORIGIN.generation, "<>")} THEN ${is(ORIGIN.generation, ">")}
    WHEN ${is(ORIGIN.topic, "=")} AND ${is(ORIGIN.partition, "=")} THEN ${is(ORIGIN.offset, ">=")}
    WHEN ${is(ORIGIN.timestamp, "<>")} THEN ${is(ORIGIN.timestamp, ">")}
    WHEN ${is(ORIGIN.topic, "<>")} THEN ${is(ORIGIN.topic, ">")}
    ELSE ${is(ORIGIN.partition, ">")} END)`.replace(/\s+/g, " ");
}
