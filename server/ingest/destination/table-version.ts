import { WeirError } from "@/lib/errors";
import type { ColumnSpec, JobSpec } from "@/lib/schemas/job-spec";
import type { ValueType } from "@/lib/values/types";
import type { TableDefinition } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import { displayName, type NewColumn, type Table } from "@/server/database/table";
import type { WriterOptions } from "@/server/database/table-writer";
import { BatchMapper } from "@/server/ingest/mapping/batch-mapper";
import { isOwnColumn } from "@/server/ingest/mapping/column-names";
import { hasOrigin, isOriginKey, misdeclaredOriginColumn, notOlder } from "@/server/ingest/origin";
import type { DocumentReader } from "@/server/ingest/shapes/document-reader";
import { Retention } from "./retention";
import { keyOf } from "./table-key";

/** A table as it was at one moment, with what was worked out for it. */
export interface TableVersion {
  table: Table;
  /** The table less the columns that the job leaves alone. Rows follow its order. */
  written: Table;
  key: string[];
  mapper: BatchMapper;
  writing: WriterOptions;
  retention: Retention | null;
}

export function versionOf(table: Table, spec: JobSpec, reader: DocumentReader): TableVersion {
  const { ignore = [], retentionDays, eventTime } = spec.destination;
  refuseSharedNames(spec.destination.columns ?? []);
  const key = keyOf(table, spec.destination);
  const keysAreDistinct = isOriginKey(key);
  refuseUnsuited(
    table,
    spec.source.tombstones === "delete" && (key.length === 0 || keysAreDistinct),
  );

  // An upsert sets every column that it names, and an ignored one may be filled by someone else.
  const written = {
    ...table,
    columns: table.columns.filter(({ name }) => key.includes(name) || !ignore.includes(name)),
  };
  const retention =
    retentionDays === undefined ? null : new Retention(written, retentionDays, eventTime);
  const guard = hasOrigin(table) && !keysAreDistinct ? notOlder : null;
  // Where an update can change a row's time, an expired one must still replace the row before it.
  const isTimeFixed =
    keysAreDistinct || key.length === 0 || key.includes(retention?.timeColumns[0] ?? "");
  const mapper = new BatchMapper(written, key, spec, reader, isTimeFixed ? retention : null);
  return { table, written, key, mapper, writing: { key, guard, keysAreDistinct }, retention };
}

function refuseSharedNames(columns: ColumnSpec[]): void {
  const clash = columns.find(
    ({ name, field }, index) =>
      isOwnColumn(name) ||
      columns.findIndex((other) => other.name === name || other.field === field) < index,
  );
  if (!clash) return;
  throw new WeirError(
    "invalid",
    `destination.columns gives \`${clash.field}\` the column \`${clash.name}\`, but one of the two is taken. Give each field one column of its own.`,
  );
}

function refuseUnsuited(table: Table, lacksKeyToDeleteBy: boolean): void {
  const misdeclared = misdeclaredOriginColumn(table);
  if (misdeclared) {
    throw new WeirError(
      "invalid",
      `Weir keeps each row's origin in \`${misdeclared}\`, but in ${displayName(table)} that column has another type. Rename it, or give it the type that Weir proposes.`,
    );
  }
  if (lacksKeyToDeleteBy) {
    throw new WeirError(
      "invalid",
      "A tombstone can delete only by a key that the records hold, not by origin. Set destination.key, or let tombstones be skipped.",
    );
  }
}

/** The table as it would be with these columns added. */
export function imagineColumns(table: Table, additions: NewColumn[], dialect: Dialect): Table {
  const columns = structuredClone(table.columns);
  for (const {
    path: [name = "", ...keys],
    type,
  } of additions) {
    const stored = dialect.storedType(type);
    const parent = columns.find((column) => column.name === name);
    if (parent) declare(parent.type, keys, stored);
    else
      columns.push({
        name,
        type: stored,
        sqlType: shortTypeSql(dialect, type),
        nullable: true,
        hasDefault: false,
        generatedFrom: null,
      });
  }
  return { ...table, columns };
}

function declare(
  parent: ValueType | undefined,
  [key = "", ...deeper]: string[],
  type: ValueType,
): void {
  if (parent?.kind === "array") declare(parent.element, [key, ...deeper], type);
  if (parent?.kind !== "object") return;
  if (deeper.length > 0) declare(parent.fields.get(key), deeper, type);
  else parent.fields.set(key, type);
}

const shortTypeSql = (dialect: Dialect, type: ValueType) =>
  dialect.typeSql(type).replace(/ AS \([\s\S]*\n\)| INDEX OFF.*/g, "");

/** The table that this definition would create. */
export function imagineTable(
  { schema, name, columns, primaryKey, partition }: TableDefinition,
  dialect: Dialect,
): Table {
  const table = imagineColumns(
    { schema, name, columns: [], primaryKey, uniqueKeys: [] },
    columns,
    dialect,
  );
  if (!partition) return table;
  const generated = {
    name: partition.column,
    sqlType: "TIMESTAMPTZ",
    nullable: false,
    hasDefault: false,
    generatedFrom: partition.from,
  };
  table.columns.push({ ...generated, type: { kind: "time", precision: 3 } });
  return { ...table, primaryKey: [...primaryKey, partition.column] };
}
