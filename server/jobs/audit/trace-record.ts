import type { RecordTraceQuery, Trace, TracedRow } from "@/lib/schemas/audit";
import type { StoredRow } from "@/server/database/read-rows";
import { indexDeadLetters } from "@/server/jobs/repair/index-dead-letters";
import type { KafkaRecord } from "@/server/kafka/types";
import { toRecordLine } from "@/server/topics/record-line";
import {
  type Audit,
  type Expectation,
  expectationsOf,
  isDeadLetter,
  withoutRetention,
} from "./audit";
import { describeOrigin, originAt, originOf } from "./audited-table";
import { couldBeSetAside, isFault, type Judgement, judgeRow } from "./judge-row";
import { chunksOf, type Span, spansOf } from "./spans";
import { NOT_SET_ASIDE } from "./verification";

const MOST_ROWS_SHOWN = 100;
const MOST_ROWS_READ = 10_000;

type Conclusion = Pick<Trace, "outcome" | "message"> & Partial<Pick<Trace, "replacedBy">>;

export const tracedRow = ({ table }: Audit, row: StoredRow, judgement?: Judgement): TracedRow => ({
  origin: originOf(row),
  cells: table.cellsOf(row),
  differences: judgement && isFault(judgement) ? judgement.differences : [],
});

export async function traceRecord(
  audit: Audit,
  { topic, partition, generation, offset: asked }: RecordTraceQuery,
  signal: AbortSignal,
): Promise<Trace> {
  const { table, context, job } = audit;
  table.requireKey();
  const offset = Number(asked);
  const [span] = (await spansOf(audit, { topic, partition, firstOffset: asked })) as [Span];
  const place = {
    ...span,
    generation: generation ?? span.generation,
    from: offset,
    to: offset + 1,
  };
  const origin = originAt(place, offset);
  const letters = await indexDeadLetters(context, job.spec.name);
  await table.refresh();

  const ownRows = table.hasOrigin ? await table.rowsFrom(place, MOST_ROWS_READ) : [];
  const rows = new Map(ownRows.map((row) => [table.identityOf(row), tracedRow(audit, row)]));
  const record = place.generation === span.generation ? await recordAt(audit, place, signal) : null;
  const traceOf = (conclusion: Conclusion): Trace => ({
    replacedBy: null,
    ...conclusion,
    origin,
    record: record && toRecordLine(partition, record),
    rows: [...rows.values()].slice(0, MOST_ROWS_SHOWN),
    rowCount: rows.size,
  });
  if (!record) return traceOf({ outcome: "no-record", message: whyNoRecord(span, place) });

  const [expectation] = (await expectationsOf(audit, [record], span)) as [Expectation];
  const stored = await table.lookUp(expectation.rows.map(({ values }) => values));
  const judgements = expectation.rows.map((row) =>
    judgeRow(audit, expectation, row, stored.get(row.identity)),
  );
  const isInTable = judgements.length > 0 && !judgements.some(isFault);
  if (!isInTable && offset >= (span.position ?? 0)) return traceOf(notReadYet(span));
  if (couldBeSetAside(judgements) && isDeadLetter(letters, origin))
    return traceOf(setAside(expectation));

  const [timeless] = await expectationsOf(await withoutRetention(audit), [record], span);
  const made = new Set(timeless?.rows.map(({ identity }) => identity));
  const hasUnexplainedRows = [...rows.keys()].some((identity) => !made.has(identity));
  for (const [index, { identity }] of expectation.rows.entries()) {
    const row = stored.get(identity);
    if (row) rows.set(identity, tracedRow(audit, row, judgements[index]));
  }
  return traceOf(conclude(expectation, judgements, hasUnexplainedRows));
}

async function recordAt(audit: Audit, span: Span, signal: AbortSignal) {
  let found: KafkaRecord | null = null;
  if (span.from < span.earliest || span.from >= span.end) return found;
  for await (const [record] of chunksOf(audit.context.cluster, span, signal))
    found = record ?? null;
  return found;
}

function whyNoRecord({ generation, earliest, end }: Span, asked: Span): string {
  if (asked.generation < generation)
    return "Kafka no longer holds it: the topic has since been deleted and created again.";
  if (asked.generation > generation) return `The topic is only at generation ${generation}.`;
  if (asked.from < earliest)
    return `Kafka no longer holds it: the partition now starts at offset ${earliest}.`;
  if (asked.from >= end) return `There is no such record yet: the next offset is ${end}.`;
  return "Kafka no longer holds it, as after compaction, or the offset belongs to a transaction's marker or to an aborted record.";
}

function notReadYet({ position }: Span): Conclusion {
  const message =
    position === null
      ? "The job has no position in this partition yet."
      : `The job's position in this partition is ${position}.`;
  return { outcome: "not-read-yet", message };
}

function setAside({ refusal }: Expectation): Conclusion {
  const message =
    refusal ??
    "The current spec maps it, so the spec has changed or the database refused its row. Its dead letter has the reason, and can be redriven.";
  return { outcome: "dead-letter", message };
}

function conclude(
  { refusal, record, rows }: Expectation,
  judgements: Judgement[],
  hasUnexplainedRows: boolean,
): Conclusion {
  const fault = judgements.find(isFault);
  if (fault?.isInDoubt) {
    const message = `${fault.message} A later record may have replaced or deleted it, which the table does not show. Verify this offset to search the topic for one.`;
    return { outcome: "undecided", message };
  }
  if (fault) return { outcome: fault.verdict, message: fault.message };
  if (hasUnexplainedRows) {
    const message = `The table has rows from this record that the current spec does not make. ${refusal ?? ""}`;
    return { outcome: "different", message: message.trim() };
  }
  if (refusal !== null) return { outcome: "missing", message: `${NOT_SET_ASIDE} ${refusal}` };
  if (rows.length === 0) {
    const message =
      record.value === null
        ? "It is a tombstone, and the job skips those."
        : "It makes no row: it is filtered out, past retention, an empty array or a header line.";
    return { outcome: "skipped", message };
  }
  const [replacedBy, ...others] = judgements.flatMap((one) => ("by" in one ? [one.by] : []));
  if (replacedBy && others.length + 1 === judgements.length) {
    const message = `The row of its key is now that of ${describeOrigin(replacedBy)}.`;
    return { outcome: "replaced", message, replacedBy };
  }
  if (record.value === null)
    return { outcome: "matches", message: "It is a tombstone, and the row of its key is deleted." };
  const exception = replacedBy ? ", except where newer records have replaced its rows" : "";
  return { outcome: "matches", message: `The table holds the record's values${exception}.` };
}
