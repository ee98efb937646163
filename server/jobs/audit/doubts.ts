import type { Finding } from "@/lib/schemas/audit";
import { stringifyJson } from "@/lib/values/json";
import type { StoredRow } from "@/server/database/read-rows";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { Audit, Expectation, ExpectedRow } from "./audit";
import { originOf } from "./audited-table";
import { judgeRow } from "./judge-row";
import type { RecordVerdict, Tally } from "./tally";

/** Of stored values and findings, as their text. */
const MOST_CHARACTERS = 32 * 2 ** 20;
const CHARACTERS_PER_CELL = 32;

export interface Doubt {
  finding: Omit<Finding, "type"> & { kind: "missing" | "different" };
  stored: StoredRow | undefined;
  record: RecordVerdict;
}

/**
 * Rows unlike their record, where the table cannot say whether a later record replaced or deleted
 * them. Each waits here until the topic shows such a record, or has none left to show.
 */
export class Doubts {
  /** By the row's identity, then by the record's partition. */
  private readonly open = new Map<string, Map<string, Doubt & { size: number }>>();
  private characters = 0;

  constructor(
    private readonly audit: Audit,
    private readonly tally: Tally,
  ) {}

  get isEmpty(): boolean {
    return this.open.size === 0;
  }

  add(identity: string, doubt: Doubt): void {
    const size = sizeOf(doubt);
    if (this.characters + size > MOST_CHARACTERS) {
      doubt.record.add("undecided");
      return;
    }
    this.characters += size;
    const ofKey = this.open.get(identity) ?? new Map();
    this.open.set(identity, ofKey.set(partitionKey(doubt.finding.origin), { ...doubt, size }));
  }

  /** For the partition's next record of a key, which is about to be judged in its turn. */
  supersede({ source }: Expectation, { identity }: ExpectedRow): void {
    if (!this.isEmpty) this.release(identity, partitionKey(source));
  }

  /** For any record of the job: does it account for what the table held? */
  explainBy(expectation: Expectation, row: ExpectedRow): void {
    for (const [place, { finding, stored }] of this.open.get(row.identity) ?? []) {
      const isSamePartition = place === partitionKey(expectation.source);
      if (isSamePartition && expectation.record.offset <= Number(finding.origin.offset)) continue;
      const explains =
        stored && originOf(stored)
          ? isSamePartition
          : judgeRow(this.audit, expectation, row, stored).verdict === "matches";
      if (explains) this.release(row.identity, place);
    }
  }

  /** What nothing explained is a fault. */
  close(): void {
    for (const ofKey of this.open.values()) {
      for (const { finding, record } of ofKey.values()) {
        this.tally.report(finding);
        record.add(finding.kind);
      }
    }
    this.open.clear();
  }

  private release(identity: string, place: string): void {
    const ofKey = this.open.get(identity);
    const doubt = ofKey?.get(place);
    if (!ofKey || !doubt) return;
    doubt.record.add("replaced");
    this.characters -= doubt.size;
    ofKey.delete(place);
    if (ofKey.size === 0) this.open.delete(identity);
  }
}

function sizeOf({ finding, stored }: Doubt): number {
  let size = JSON.stringify(finding).length;
  for (const value of stored?.values() ?? [])
    size += CHARACTERS_PER_CELL + stringifyJson(value).length;
  return size;
}
