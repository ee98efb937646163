import { WeirError } from "@/lib/errors";
import type { ColumnSpec, JobSpec } from "@/lib/schemas/job-spec";
import { isJsonObject, type Json } from "@/lib/values/json";
import type { ValueType } from "@/lib/values/types";
import type { TableDefinition } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import type { TableId } from "@/server/database/table";
import {
  ColumnNames,
  DELETED_COLUMN,
  isOwnColumn,
  plainName,
  timeColumnBeside,
} from "@/server/ingest/mapping/column-names";
import { chooseEventTime, partitionColumnOf } from "@/server/ingest/mapping/event-time";
import { type InferredColumn, inferColumns } from "@/server/ingest/mapping/infer-columns";
import { ORIGIN, originColumns, originKey } from "@/server/ingest/origin";
import { type Survey, shapesOf } from "@/server/ingest/shapes/survey";

export interface InferredTable extends TableDefinition {
  columns: InferredColumn[];
  specs: ColumnSpec[];
  eventTime: string | null;
  whyNotPartitioned: string | null;
}

export function canBeKey(type: ValueType): boolean {
  if (type.kind === "text") return !type.long;
  return ["boolean", "integer", "float", "time"].includes(type.kind);
}

const nameOf = (column: InferredColumn) => column.path.join();

/** The sample less the rows that lack a value for the wanted key: they will be dead letters. */
export function keyedPart(
  sample: Survey,
  { key, columns = [], ignore = [] }: JobSpec["destination"],
): Survey {
  const wanted = key?.filter((name) => !isOwnColumn(name)) ?? [];
  const fieldsFor = (name: string) => {
    const names = new ColumnNames([name], columns);
    return [...sample.fields.keys()].filter(
      (field) =>
        field === name || names.find(field) === name || timeColumnBeside(plainName(field)) === name,
    );
  };
  const isScalar = (value: Json | undefined = null) =>
    value !== null && !Array.isArray(value) && !isJsonObject(value);
  const parts = wanted.map(fieldsFor);
  const documents = sample.documents.filter((document) =>
    parts.every((fields) => fields.some((field) => isScalar(document[field]))),
  );
  return documents.length === sample.documents.length
    ? sample
    : { ...sample, documents, fields: shapesOf(documents, ignore) };
}

/** A table that holds every surveyed value whole, and each row's origin. */
export function defineTable(
  id: TableId,
  whole: Survey,
  { source, destination }: JobSpec,
  dialect: Dialect,
): InferredTable {
  // With no row that has the key, the whole sample gives the message below its choices.
  const keyed = keyedPart(whole, destination);
  const sample = keyed.documents.length > 0 ? keyed : whole;
  const { additions, specs } = inferColumns(
    sample.fields,
    [],
    destination.columns ?? [],
    dialect.limits,
  );
  const hasIndex = sample.hasArrays || source.explode !== undefined || source.format === "csv";
  const own = originColumns(hasIndex);
  if (source.tombstones === "delete")
    own.push({ path: [DELETED_COLUMN], type: { kind: "boolean" } });
  const columns = [...additions, ...own.map((column) => ({ ...column, field: null }))];

  // The spec may name a field as the records spell it.
  const choose = (wanted: string, role: string, suits: (type: ValueType) => boolean) => {
    const candidates = columns.filter(({ type }) => suits(type)).map(nameOf);
    const name = specs.find(({ field }) => field === wanted)?.name ?? wanted;
    const found = [name, timeColumnBeside(name)].find((candidate) =>
      candidates.includes(candidate),
    );
    if (found !== undefined) return found;
    throw new WeirError(
      "invalid",
      `No sampled field makes \`${wanted}\` a column that can be ${role}. Choose from: ${candidates.join(", ")}.`,
    );
  };
  const key = destination.key?.map((name) => choose(name, "in the key", canBeKey));
  const timeCandidates = additions.map((column) => ({
    ...column,
    name: nameOf(column),
    field: column.field ?? "",
  }));
  const eventTime =
    destination.eventTime === undefined
      ? chooseEventTime(timeCandidates, sample.documents)
      : destination.eventTime &&
        choose(destination.eventTime, "the event time", ({ kind }) => kind === "time");

  const table = { ...id, columns, specs, eventTime, primaryKey: key ?? originKey(hasIndex) };
  return { ...table, ...partitioning(destination.partitionBy, eventTime, key, dialect) };
}

function partitioning(
  interval: JobSpec["destination"]["partitionBy"],
  eventTime: string | null,
  key: string[] | undefined,
  dialect: Dialect,
): Pick<InferredTable, "partition" | "whyNotPartitioned"> {
  if (dialect.product !== "CrateDB" || interval === "none") return { whyNotPartitioned: null };
  if (eventTime === null) return { whyNotPartitioned: "There is no event time to partition by." };
  if (key && !key.includes(eventTime)) {
    return {
      whyNotPartitioned: `The key does not include \`${eventTime}\`, so a row's update could land in another partition.`,
    };
  }
  // A key column always has a value. Otherwise a row without an event time goes by its record's.
  const from = [...new Set(key ? [eventTime] : [eventTime, ORIGIN.timestamp])];
  return {
    partition: { column: partitionColumnOf(interval), interval, from },
    whyNotPartitioned: null,
  };
}
