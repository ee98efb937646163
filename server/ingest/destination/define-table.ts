import { WeirError } from "@/lib/errors";
import type { ColumnSpec, JobSpec } from "@/lib/schemas/job-spec";
import type { ValueType } from "@/lib/values/types";
import type { TableDefinition } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import type { TableId } from "@/server/database/table";
import { DELETED_COLUMN, timeColumnBeside } from "@/server/ingest/mapping/column-names";
import { chooseEventTime, partitionColumnOf } from "@/server/ingest/mapping/event-time";
import { type InferredColumn, inferColumns } from "@/server/ingest/mapping/infer-columns";
import { ORIGIN, originColumns, originKey } from "@/server/ingest/origin";
import type { Survey } from "@/server/ingest/shapes/survey";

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

/** A table that holds every surveyed value whole, and each row's origin. */
export function defineTable(
  id: TableId,
  sample: Survey,
  { source, destination }: JobSpec,
  dialect: Dialect,
): InferredTable {
  const { additions, specs } = inferColumns(
    sample.fields,
    [],
    destination.columns ?? [],
    dialect.limits,
  );
  const hasIndex = sample.hasArrays || source.explode !== undefined;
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
