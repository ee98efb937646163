import type { Difference, RowOrigin } from "@/lib/schemas/audit";
import type { StoredRow } from "@/server/database/read-rows";
import { isOriginColumn, ORIGIN } from "@/server/ingest/origin";
import type { Audit, Expectation, ExpectedRow } from "./audit";
import { describeOrigin, originOf } from "./audited-table";
import { compareCell } from "./compare-values";

export interface Fault {
  verdict: "missing" | "different";
  message: string;
  differences: Difference[];
  /** The table cannot show whether a later record made it so; only the topic can. */
  isInDoubt: boolean;
  /** The stored row names this very record as its origin. */
  isOwnRow?: boolean;
}

export type Judgement = { verdict: "matches" } | { verdict: "replaced"; by: RowOrigin } | Fault;

export const isFault = (judgement: Judgement): judgement is Fault => "message" in judgement;

/** A dead letter explains a row that was never written, but not one that was and is wrong. */
export function couldBeSetAside(judgements: Judgement[]): boolean {
  const faults = judgements.filter(isFault);
  return judgements.length === 0 || (faults.length > 0 && !faults.some((it) => it.isOwnRow));
}

const MATCHES: Judgement = { verdict: "matches" };

/** Compares one of a record's rows with the stored row of its key. */
export function judgeRow(
  audit: Audit,
  expectation: Expectation,
  row: ExpectedRow,
  stored: StoredRow | undefined,
): Judgement {
  if (!stored) {
    if (row.isDeletion) return MATCHES;
    const message = "The table has no row with this key.";
    return { verdict: "missing", message, differences: [], isInDoubt: audit.deletesOutright };
  }

  const origin = audit.table.hasOrigin ? originOf(stored) : null;
  const order = origin ? orderOf(origin, stored, expectation) : "unknown";
  if (origin && order === "newer") return { verdict: "replaced", by: origin };

  const differences = row.isDeletion ? [] : differencesOf(expectation, row, stored, !!origin);
  if (differences.length === 0 && !row.isDeletion) return MATCHES;

  const isOlder = order === "older" || order === "older-elsewhere";
  let message = "The row does not hold the record's values.";
  if (origin && isOlder) message = `The row is still that of ${describeOrigin(origin)}.`;
  if (row.isDeletion) message = "The record deletes this key, but its row is there.";
  // Times need not rise within a partition, so an earlier time can win by way of a third record.
  const isInDoubt = order === "unknown" || order === "older-elsewhere";
  return { verdict: "different", message, differences, isInDoubt, isOwnRow: order === "same" };
}

function differencesOf(
  { columns }: Expectation,
  { values }: ExpectedRow,
  stored: StoredRow,
  withOrigin: boolean,
): Difference[] {
  const differences: Difference[] = [];
  for (const column of columns) {
    const expected = values.get(column.name);
    if (expected !== undefined && (withOrigin || !isOriginColumn(column.name)))
      compareCell(column, expected, stored.get(column.name) ?? null, differences);
  }
  return differences;
}

/** How the stored row's record ranks against this one, by the rule of `notOlder`. */
function orderOf(origin: RowOrigin, stored: StoredRow, { source, record }: Expectation) {
  const isSameTopic = origin.topic === source.topic;
  if (isSameTopic && origin.generation !== source.generation)
    return origin.generation > source.generation ? "newer" : "older";
  if (isSameTopic && origin.partition === source.partition) {
    if (Number(origin.offset) === record.offset) return "same";
    return Number(origin.offset) > record.offset ? "newer" : "older";
  }
  const time = Number(stored.get(ORIGIN.timestamp));
  const winsTie = isSameTopic ? origin.partition > source.partition : origin.topic > source.topic;
  const isNewer = time === record.timestamp ? winsTie : time > record.timestamp;
  return isNewer ? "newer" : "older-elsewhere";
}
