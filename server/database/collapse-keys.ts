import { stringifyJson } from "@/lib/values/json";
import type { Row } from "./table";

type KeyPart = boolean | number | bigint | string;

/**
 * The last row of each key, in key order. PostgreSQL refuses a key twice in a statement, and
 * CrateDB does not promise which would win. The order makes CrateDB's lookups 10% faster, and keeps
 * concurrent batches from deadlocking in PostgreSQL.
 */
export function collapseKeys(rows: Row[], [first = 0, ...others]: number[]): Row[] {
  // Grouping first leaves little to sort in the usual key: a device, then a rising time.
  const groups = new Map<KeyPart, Row[]>();
  for (const row of rows) {
    const part = keyPart(row, first);
    const group = groups.get(part);
    if (group) group.push(row);
    else groups.set(part, [row]);
  }

  const compareOthers = (a: Row, b: Row) => {
    for (const index of others) {
      const order = compare(keyPart(a, index), keyPart(b, index));
      if (order !== 0) return order;
    }
    return 0;
  };
  const kept: Row[] = [];
  for (const part of [...groups.keys()].sort(compare)) {
    let previous: Row | undefined;
    for (const row of groups.get(part)?.sort(compareOthers) ?? []) {
      if (previous && compareOthers(previous, row) === 0) kept.pop();
      kept.push(row);
      previous = row;
    }
  }
  return kept;
}

function keyPart(row: Row, index: number): KeyPart {
  const value = row[index] ?? null;
  return typeof value === "object" ? stringifyJson(value) : value;
}

/** By type first: a time is milliseconds as a number but microseconds as a bigint. */
function compare(a: KeyPart, b: KeyPart): number {
  if (a === b) return 0;
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : 1;
}
