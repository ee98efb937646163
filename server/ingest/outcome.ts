import type { Row } from "@/server/database/table";
import type { Rejection } from "@/server/database/table-writer";
import { withoutParticulars } from "@/server/formats/bad-record";
import type { KafkaRecord } from "@/server/kafka/types";
import type { Outcome } from "@/server/runtime/program";
import type { MappedBatch, Source } from "./mapping/batch-mapper";

/** Puts each record of a batch under exactly one heading. `stored` are the rows that reached the table. */
export function outcomeOf(
  read: number,
  mapped: MappedBatch,
  stored: Row[],
  rejections: Rejection[],
  source: Source,
): Outcome {
  const bad = new Map(mapped.bad.map((letter) => [letter.record, letter]));
  let replaced = 0;
  if (stored.length < mapped.rows.length) {
    const recordOf = new Map(
      mapped.rows.map((row, index) => [row, mapped.sources[index] as KafkaRecord]),
    );
    for (const { row, reason } of rejections) {
      const record = recordOf.get(row);
      const problem = withoutParticulars(reason);
      if (record)
        bad.set(record, {
          record,
          reason: `The database refused the row: ${reason}.`,
          field: null,
          problem,
        });
    }
    const landed = new Set(stored.map((row) => recordOf.get(row)));
    for (const record of new Set(mapped.sources))
      if (!landed.has(record) && !bad.has(record)) replaced++;
  }

  const { skipped } = mapped;
  return {
    counts: {
      read,
      written: read - replaced - skipped - bad.size,
      replaced,
      skipped,
      rows: mapped.rows.length - rejections.length,
    },
    deadLetters: [...bad.values()].map((letter) => ({ ...source, ...letter })),
  };
}
