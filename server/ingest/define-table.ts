import { WeirError } from "@/lib/errors";
import type { ColumnSpec } from "@/lib/schemas/job-spec";
import type { TypeLimits, ValueType } from "@/lib/values/types";
import type { TableDefinition } from "@/server/database/ddl";
import type { TableId } from "@/server/database/table";
import type { Survey } from "./documents";
import { type InferredColumn, inferColumns } from "./infer-columns";
import { originColumns, originKey } from "./origin";

export interface InferredTable extends TableDefinition {
  columns: InferredColumn[];
  specs: ColumnSpec[];
}

export function canBeKey(type: ValueType): boolean {
  if (type.kind === "text") return !type.long;
  return ["boolean", "integer", "float", "time"].includes(type.kind);
}

/** A table that holds every surveyed value whole, and each row's origin. */
export function defineTable(
  id: TableId,
  sample: Survey,
  wishes: { key?: string[]; columns?: ColumnSpec[] },
  limits: TypeLimits,
): InferredTable {
  const { additions, specs } = inferColumns(sample.fields, [], wishes.columns ?? [], limits);
  const origin = originColumns(sample.hasArrays).map((column) => ({ ...column, field: null }));
  const columns = [...additions, ...origin];
  const nameOf = (column: InferredColumn) => column.path.join();

  // A key may name a field as the records spell it.
  const key = wishes.key?.map((name) => specs.find(({ field }) => field === name)?.name ?? name);
  const candidates = columns.filter(({ type }) => canBeKey(type)).map(nameOf);
  const unusable = key?.find((name) => !candidates.includes(name));
  if (unusable !== undefined) {
    throw new WeirError(
      "invalid",
      `The key names \`${unusable}\`, which is not a plain field of the sampled records. Choose from: ${candidates.join(", ")}.`,
    );
  }
  return { ...id, columns, specs, primaryKey: key?.length ? key : originKey(sample.hasArrays) };
}
