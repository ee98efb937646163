import type { StoredRow } from "@/server/database/read-rows";
import type { DeadLetterIndex } from "@/server/store/dead-letter-index";
import {
  type Audit,
  type Expectation,
  expectationsOf,
  isDeadLetter,
  withoutRetention,
} from "./audit";
import { originAt } from "./audited-table";
import { Doubts } from "./doubts";
import { couldBeSetAside, isFault, judgeRow } from "./judge-row";
import { MadeRows } from "./made-rows";
import { chunksOf, earliestOf, offsetAfter, type Span, spansOf } from "./spans";
import { RecordVerdict, type Tally } from "./tally";

/** A search by origin may scan the table, so one search serves many chunks. */
const RECORDS_PER_ORIGIN_SEARCH = 100_000;

export const NOT_SET_ASIDE = "The record makes no row, and is not in the dead-letter topic either.";

/** One rereading of spans against the table. Its steps yield whenever there is progress to tell. */
export class Verification {
  offsetsRead = 0;
  /** Offsets that expired between the request and their turn. */
  offsetsExpired = 0;
  private readonly doubts: Doubts;

  constructor(
    private readonly audit: Audit,
    private readonly letters: DeadLetterIndex,
    private readonly tally: Tally,
    private readonly signal: AbortSignal,
  ) {
    this.doubts = new Doubts(audit, tally);
  }

  async *run(spans: Span[]): AsyncGenerator<void> {
    for (const span of spans) if (span.from < span.to) yield* this.verifySpan(span);
    yield* this.settleDoubts();
  }

  private async *verifySpan(asked: Span): AsyncGenerator<void> {
    const { audit } = this;
    const { cluster } = audit.context;
    const start = this.offsetsRead - asked.from;
    const earliest = Math.min(asked.to, await earliestOf(cluster, asked));
    const span = { ...asked, from: Math.max(asked.from, earliest) };
    this.offsetsExpired += span.from - asked.from;

    const timeless = await withoutRetention(audit);
    let made = new MadeRows();
    let searchedUpTo = span.from;
    for await (const records of chunksOf(cluster, span, this.signal)) {
      const expectations = await expectationsOf(audit, records, span);
      await this.judgeChunk(expectations);
      if (audit.table.hasOrigin)
        made.add(timeless === audit ? expectations : await expectationsOf(timeless, records, span));

      const to = offsetAfter(records);
      if (made.size >= RECORDS_PER_ORIGIN_SEARCH) {
        await this.findUnexplainedRows(made, { ...span, from: searchedUpTo, to });
        [made, searchedUpTo] = [new MadeRows(), to];
      }
      this.offsetsRead = start + to;
      yield;
    }
    if (audit.table.hasOrigin)
      await this.findUnexplainedRows(made, { ...span, from: searchedUpTo });
    this.offsetsRead = start + span.to;
  }

  private async judgeChunk(expectations: Expectation[]): Promise<void> {
    const keys = new Map<string, StoredRow>();
    for (const { rows } of expectations) for (const row of rows) keys.set(row.identity, row.values);
    const stored = await this.audit.table.lookUp([...keys.values()]);
    for (const expectation of expectations) this.judgeRecord(expectation, stored);
  }

  private judgeRecord(expectation: Expectation, stored: Map<string, StoredRow>): void {
    const { audit, tally } = this;
    const origin = originAt(expectation.source, expectation.record.offset);
    const judged = expectation.rows.map((row) => ({
      row,
      judgement: judgeRow(audit, expectation, row, stored.get(row.identity)),
    }));
    // Also for a record that maps: the database refused it, or it waits for a redrive.
    const judgements = judged.map(({ judgement }) => judgement);
    if (couldBeSetAside(judgements) && isDeadLetter(this.letters, origin)) {
      tally.count("deadLetters");
    } else if (expectation.refusal !== null) {
      const message = `${NOT_SET_ASIDE} ${expectation.refusal}`;
      tally.report({ kind: "missing", origin, message, key: [], differences: [] });
      tally.count("missing");
    } else if (judged.length === 0) {
      tally.count("skipped");
    } else {
      const record = new RecordVerdict(tally, judged.length);
      for (const { row, judgement } of judged) {
        this.doubts.supersede(expectation, row);
        if (!isFault(judgement)) {
          record.add(judgement.verdict);
          continue;
        }
        const { verdict: kind, message, differences } = judgement;
        const key = audit.table.cellsOf(row.values, audit.table.lookupColumns);
        const finding = { kind, origin, message, key, differences };
        if (judgement.isInDoubt) {
          this.doubts.add(row.identity, { finding, stored: stored.get(row.identity), record });
        } else {
          tally.report(finding);
          record.add(kind);
        }
      }
    }
  }

  private async findUnexplainedRows(made: MadeRows, span: Span): Promise<void> {
    const { table } = this.audit;
    for await (const rows of made.holdAgainst(table, span)) {
      for (const { offset, row, standing } of rows) {
        if (standing === "no-record") this.tally.counts.compactedRows++;
        if (standing !== "not-made") continue;
        this.tally.counts.unexplainedRows++;
        this.tally.report({
          kind: "unexplained",
          origin: originAt(span, offset),
          message: "The row names this record as its origin, but the record makes no such row.",
          key: table.cellsOf(row, table.lookupColumns),
          differences: [],
        });
      }
    }
  }

  /** Reads to the very end: a running job writes records before it commits them. */
  private async *settleDoubts(): AsyncGenerator<void> {
    const { audit, doubts } = this;
    for (const span of doubts.isEmpty ? [] : await spansOf(audit, {})) {
      const whole = { ...span, to: span.end };
      for await (const records of chunksOf(audit.context.cluster, whole, this.signal)) {
        for (const expectation of await expectationsOf(audit, records, span))
          for (const row of expectation.rows) doubts.explainBy(expectation, row);
        if (doubts.isEmpty) return;
        yield;
      }
    }
    doubts.close();
  }
}
