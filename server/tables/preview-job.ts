import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Preview } from "@/lib/schemas/preview";
import { abbreviate } from "@/lib/values/misfit";
import { showValue } from "@/lib/values/show";
import { createTableSql } from "@/server/database/ddl";
import { displayName, type Table } from "@/server/database/table";
import { describePayload } from "@/server/formats/payload";
import { defineTable } from "@/server/ingest/destination/define-table";
import { withoutViewSuffix } from "@/server/ingest/destination/live-view";
import { settleColumns } from "@/server/ingest/destination/settle-spec";
import { findTable, idToCreate, type Place } from "@/server/ingest/destination/table-destination";
import {
  imagineColumns,
  imagineTable,
  type TableVersion,
  versionOf,
} from "@/server/ingest/destination/table-version";
import { inferColumns } from "@/server/ingest/mapping/infer-columns";
import { hasOrigin, originColumns } from "@/server/ingest/origin";
import { type IngestEnvironment, placeOf } from "@/server/ingest/pipeline";
import { detectSource } from "@/server/ingest/shapes/detect-source";
import { DocumentReader } from "@/server/ingest/shapes/document-reader";
import { arraysIn } from "@/server/ingest/shapes/explode";
import { type PartitionSample, sampleTopics } from "@/server/ingest/shapes/sample";
import { type Survey, survey } from "@/server/ingest/shapes/survey";
import { requireTopics } from "@/server/ingest/topics";
import { describeColumns } from "./preview-columns";
import { judgeKey, type SampledRow, suggestKeys } from "./suggest-keys";

const SHOWN = { rows: 100, deadLetters: 50, cellCharacters: 2000, valueBytes: 2048 };

/** Runs a sample through the job's own mapping, against the table as it is or would be. */
export async function previewJob(
  wanted: JobSpec,
  { cluster, database }: IngestEnvironment,
): Promise<Preview> {
  const named = {
    ...wanted,
    destination: { ...wanted.destination, table: withoutViewSuffix(wanted.destination.table) },
  };
  const [place, partitions] = await Promise.all([
    placeOf(named, database),
    requireTopics(cluster, named.source).then((topics) => sampleTopics(cluster, topics)),
  ]);
  const { dialect } = place;
  const records = partitions.flatMap((partition) => partition.records);
  const detected = { ...named, source: detectSource(named.source, records) };
  const reader = await DocumentReader.of(detected);
  const sample = survey(reader, records, detected.destination.ignore);

  const existing = await findTable(place);
  const { table, definition } = planTable(existing, detected, sample, place);
  const spec = settleColumns(detected, table, sample, dialect.limits);
  // A table with no key is shown too; starting the job asks whether duplicates are acceptable.
  const version = versionOf(
    table,
    { ...spec, destination: { ...spec.destination, acceptDuplicates: true } },
    reader,
  );
  const { rows, deadLetters, skipped } = mapSample(version, partitions);

  const { written } = version;
  const unexploded = await DocumentReader.of({ source: { ...spec.source, explode: undefined } });
  const missingOrigin = originColumns(sample.hasArrays).filter(
    ({ path }) => !table.columns.some(({ name }) => name === path[0]),
  );
  return {
    spec,
    table: displayName(place.id),
    exists: existing !== null,
    ddl: definition && createTableSql(dialect, definition),
    addOriginSql: hasOrigin(table) ? null : dialect.addColumnsSql(table, missingOrigin),
    sampled: records.length,
    outcome: { rows: rows.length, deadLetters: deadLetters.length, skipped },
    columns: describeColumns({
      table: written,
      existing,
      specs: spec.destination.columns ?? [],
      fields: sample.fields,
      dialect,
    }),
    rows: rows.slice(0, SHOWN.rows).map(({ row }) =>
      written.columns.map(({ type }, index) => {
        const text = showValue(row[index] ?? null, type);
        return text && abbreviate(text, SHOWN.cellCharacters);
      }),
    ),
    deadLetters: deadLetters.slice(0, SHOWN.deadLetters),
    key: judgeKey(written, definition?.primaryKey ?? version.key, rows),
    suggestedKeys: existing ? [] : suggestKeys(written, rows),
    explodeChoices: [...arraysIn(survey(unexploded, records).documents)].map(([path, count]) => ({
      path,
      rows: count,
    })),
    partitions: {
      offered: !existing && dialect.product === "CrateDB",
      by: definition?.partition?.interval ?? null,
      whyNot: definition?.whyNotPartitioned ?? null,
    },
  };
}

function planTable(existing: Table | null, spec: JobSpec, sample: Survey, place: Place) {
  const { dialect } = place;
  if (!existing) {
    const definition = defineTable(idToCreate(place, spec), sample, spec, dialect);
    return { table: imagineTable(definition, dialect), definition };
  }
  const { columns = [], newFields } = spec.destination;
  const { additions } = inferColumns(sample.fields, existing.columns, columns, dialect.limits);
  return {
    table: imagineColumns(existing, newFields === "add" ? additions : [], dialect),
    definition: null,
  };
}

function mapSample({ mapper }: TableVersion, partitions: PartitionSample[]) {
  const rows: SampledRow[] = [];
  const deadLetters: Preview["deadLetters"] = [];
  let skipped = 0;
  for (const { topic, partition, records } of partitions) {
    const mapped = mapper.map(records, { topic, partition, generation: 0 });
    for (const [index, row] of mapped.rows.entries()) {
      if (mapped.sources[index]?.value === null) continue; // A deletion is no row, and no collision.
      rows.push({
        row,
        origin: { topic, partition, offset: String(mapped.sources[index]?.offset) },
      });
    }
    for (const { record, reason, field } of mapped.bad) {
      deadLetters.push({
        topic,
        partition,
        offset: String(record.offset),
        reason,
        field,
        value: describePayload(record.value, SHOWN.valueBytes),
      });
    }
    skipped += mapped.skipped;
  }
  return { rows, deadLetters, skipped };
}
