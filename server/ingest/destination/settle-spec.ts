import type { JobSpec } from "@/lib/schemas/job-spec";
import type { TypeLimits } from "@/lib/values/types";
import type { Table } from "@/server/database/table";
import { timeColumnBeside } from "@/server/ingest/mapping/column-names";
import { chooseEventTime, partitionInputsOf } from "@/server/ingest/mapping/event-time";
import { inferColumns } from "@/server/ingest/mapping/infer-columns";
import { isOriginColumn } from "@/server/ingest/origin";
import type { Survey } from "@/server/ingest/shapes/survey";

/** Writes into the spec which sampled field fills which of the table's columns, and the event time. */
export function settleColumns(
  spec: JobSpec,
  table: Table,
  sample: Survey,
  limits: TypeLimits,
): JobSpec {
  const known = spec.destination.columns ?? [];
  const typeOf = (name: string) => table.columns.find((column) => column.name === name)?.type;
  const columns = inferColumns(sample.fields, table.columns, known, limits).specs.filter(
    ({ name, field }) => typeOf(name) || known.some((column) => column.field === field),
  );

  const candidates = columns.flatMap(({ name, field, epochUnit }) =>
    [name, timeColumnBeside(name)].flatMap((column) => {
      const type = typeOf(column);
      return type?.kind === "time" ? { name: column, field, type: { ...type, epochUnit } } : [];
    }),
  );
  const wanted = spec.destination.eventTime;
  const eventTime =
    partitionInputsOf(table).find((name) => !isOriginColumn(name)) ??
    (wanted === undefined
      ? (sample.documents.length > 0 && chooseEventTime(candidates, sample.documents)) || undefined
      : (candidates.find(({ field }) => field === wanted)?.name ?? wanted));
  return { ...spec, destination: { ...spec.destination, columns, eventTime } };
}
