import type { ProposalRequest, TableProposal } from "@/lib/schemas/tables";
import { stringifyJson } from "@/lib/values/json";
import { abbreviate } from "@/lib/values/misfit";
import type { Shape } from "@/lib/values/shape";
import type { Database } from "@/server/database/database";
import { createTableSql } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import { displayName } from "@/server/database/table";
import { plainName, timeColumnBeside } from "@/server/ingest/column-names";
import { canBeKey, defineTable, type InferredTable } from "@/server/ingest/define-table";
import { survey } from "@/server/ingest/documents";
import { type InferredColumn, MAX_COLUMNS } from "@/server/ingest/infer-columns";
import { isOriginColumn } from "@/server/ingest/origin";
import { sampleTopics } from "@/server/ingest/sample";
import type { Cluster } from "@/server/kafka/cluster";
import { countCollisions, suggestKey } from "./suggest-key";

export async function proposeTable(
  cluster: Cluster,
  database: Database,
  request: ProposalRequest,
): Promise<TableProposal> {
  const [records, { dialect }] = await Promise.all([
    sampleTopics(cluster, [request.topic]),
    database.server(),
  ]);
  const id = await database.resolve(request.table ?? plainName(request.topic).slice(0, 63));
  const sample = survey(records);
  const table = defineTable(id, sample, { key: request.key }, dialect.limits);

  return {
    table: displayName(id),
    ddl: createTableSql(dialect, table),
    exists: (await database.describeTable(id)) !== null,
    sampled: records.length,
    unreadable: sample.problems.length,
    columns: table.columns.map((column) => {
      const shape = column.field === null ? undefined : sample.fields.get(column.field);
      return {
        name: column.path.join(),
        type: dialect.typeSql(column.type).replace(/ AS \([\s\S]*\n\)| INDEX OFF.*/g, ""),
        field: column.field,
        example: shape ? abbreviate(stringifyJson(shape.example)) : null,
        note: notesOn(column, shape, table, dialect).join(" ") || null,
        canBeKey: shape !== undefined && canBeKey(column.type),
      };
    }),
    key: table.primaryKey,
    suggestedKey: suggestKey(table.columns, sample.documents),
    keyCollisions: countCollisions(table.columns, table.primaryKey, sample.documents),
  };
}

function notesOn(
  { path, type, field }: InferredColumn,
  shape: Shape | undefined,
  table: InferredTable,
  dialect: Dialect,
): string[] {
  const name = path.join();
  if (!shape)
    return isOriginColumn(name) ? [] : [`Holds the fields past ${MAX_COLUMNS} columns, as JSON.`];

  const notes: string[] = [];
  const precision = dialect.limits.timePrecision === 3 ? "millisecond" : "microsecond";
  const isDerived = !table.specs.some((spec) => spec.name === name);
  if (name !== field && !isDerived) notes.push(`Renamed from ${field}.`);
  if (
    table.columns.some((other) => other.field === field && other.path[0] === timeColumnBeside(name))
  ) {
    notes.push(`Finer than ${dialect.product}'s times, so kept as it is.`);
  }
  if (type.kind === "time") {
    if (type.epochUnit) notes.push(`Read as ${type.epochUnit} since 1970.`);
    if (shape.strings.zoneless) notes.push("Times without a zone are read as UTC.");
    notes.push(`Kept to the ${precision}.`);
  }
  if (type.kind === "float") notes.push("Fractions round to the nearest double.");
  if (type.kind === "decimal") notes.push("Has more digits than a double holds.");
  if (shape.kinds.size > 1 && type.kind !== "time")
    notes.push(`Mixes ${[...shape.kinds.keys()].join(" and ")} values.`);
  else if (type.kind === "json" && dialect.limits.typedObjects)
    notes.push("Has no one shape, so it is kept as JSON text.");
  if (type.kind === "text" && type.long) notes.push("Too long to index.");
  return notes;
}
