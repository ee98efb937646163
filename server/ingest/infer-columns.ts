import type { ColumnSpec } from "@/lib/schemas/job-spec";
import { columnCountOf, inferTime, inferType } from "@/lib/values/infer";
import type { Shape } from "@/lib/values/shape";
import type { TypeLimits, ValueType } from "@/lib/values/types";
import type { Column, NewColumn } from "@/server/database/table";
import { ColumnNames, OVERFLOW_COLUMN, timeColumnBeside } from "./column-names";

/** Children of objects included. CrateDB allows 1,000 and PostgreSQL 1,600. */
export const MAX_COLUMNS = 500;

export interface InferredColumn extends NewColumn {
  /** The field that fills it; null for the overflow column. */
  field: string | null;
}

export interface Inference {
  /** What the table lacks for these fields. */
  additions: InferredColumn[];
  /** The fields' columns, whether they exist or are among the additions. */
  specs: ColumnSpec[];
}

/** Works out the columns for some fields, given those that a table already has. */
export function inferColumns(
  fields: Map<string, Shape>,
  existing: Column[],
  known: ColumnSpec[],
  limits: TypeLimits,
): Inference {
  const columns = new Map(existing.map((column) => [column.name, column]));
  const names = new ColumnNames([...columns.keys()], known).assign([...fields.keys()]);
  const taken = new Set([...columns.keys(), ...names.values()]);
  const specs = new Map(known.map((spec) => [spec.field, spec]));
  const additions: InferredColumn[] = [];
  let room = MAX_COLUMNS - existing.reduce((sum, { type }) => sum + columnCountOf(type), 0);

  for (const [field, shape] of fields) {
    const name = names.get(field) ?? field;
    const column = columns.get(name);
    const needed = column
      ? missingChildren([name], column.type, inferType(shape, field, limits))
      : columnsForField(name, field, shape, limits).filter(
          ({ path }, n) => n === 0 || !taken.has(path.join()),
        );
    const size = needed.reduce((sum, { type }) => sum + columnCountOf(type), 0);

    if (size > 0 && size > room) {
      if (!taken.has(OVERFLOW_COLUMN))
        additions.push({ path: [OVERFLOW_COLUMN], type: { kind: "json" }, field: null });
      taken.add(OVERFLOW_COLUMN);
      continue;
    }
    room -= size;
    additions.push(...needed.map((addition) => ({ ...addition, field })));

    const type = column?.type ?? needed[0]?.type;
    if (type && !specs.has(field)) {
      specs.set(field, {
        name,
        field,
        epochUnit: type.kind === "time" ? shape.commonEpochUnit : undefined,
      });
    }
  }
  return { additions, specs: [...specs.values()] };
}

function columnsForField(
  name: string,
  field: string,
  shape: Shape,
  limits: TypeLimits,
): NewColumn[] {
  const time = inferTime(shape, field, limits);
  if (time?.isWhole) return [{ path: [name], type: time.type }];

  const type = inferType(shape, field, limits);
  if (!type) return [];
  const beside = time ? [{ path: [timeColumnBeside(name)], type: time.type }] : [];
  return [{ path: [name], type }, ...beside];
}

function missingChildren(path: string[], declared: ValueType, seen: ValueType | null): NewColumn[] {
  if (declared.kind === "array" && seen?.kind === "array") {
    return missingChildren(path, declared.element, seen.element);
  }
  if (declared.kind !== "object" || declared.open || seen?.kind !== "object") return [];
  return [...seen.fields].flatMap(([key, type]) => {
    const child = declared.fields.get(key);
    return child ? missingChildren([...path, key], child, type) : [{ path: [...path, key], type }];
  });
}
