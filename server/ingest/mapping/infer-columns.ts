import type { ColumnSpec } from "@/lib/schemas/job-spec";
import { declaredKeyOf } from "@/lib/values/cast";
import { columnCountOf, inferText, inferTime, inferType } from "@/lib/values/infer";
import type { Shape } from "@/lib/values/shape";
import type { TypeLimits, ValueType } from "@/lib/values/types";
import type { Column, NewColumn } from "@/server/database/table";
import { ColumnNames, OVERFLOW_COLUMN, timeColumnBeside } from "./column-names";

/** Children of objects included. CrateDB allows 1,000. */
const MAX_COLUMNS = 900;

const CHOSEN_TYPES: Record<
  NonNullable<ColumnSpec["type"]>,
  (limits: TypeLimits, shape: Shape) => ValueType
> = {
  text: (_, shape) => inferText(shape),
  bigint: () => ({ kind: "integer", bits: 64 }),
  double: () => ({ kind: "float", bits: 64 }),
  numeric: ({ decimalDigits: precision }, { numbers }) => ({
    kind: "decimal",
    size:
      precision === null
        ? undefined
        : { precision, scale: Math.min(Math.max(numbers.scale, 9), 18) },
  }),
  boolean: () => ({ kind: "boolean" }),
  time: ({ timePrecision }) => ({ kind: "time", precision: timePrecision }),
  json: () => ({ kind: "json" }),
};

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
  let topRoom = limits.topColumns - existing.length;

  for (const [field, shape] of fields) {
    const name = names.get(field) ?? field;
    const column = columns.get(name);
    const needed = column
      ? missingChildren([name], column.type, shape, limits)
      : columnsForField(specs.get(field) ?? { name, field }, shape, limits).filter(
          ({ path }, n) => n === 0 || !taken.has(path.join()),
        );
    const size = needed.reduce((sum, { type }) => sum + columnCountOf(type), 0);

    const topSize = column ? 0 : needed.length;
    if (size > Math.max(room, 0) || topSize > Math.max(topRoom, 0)) {
      if (!taken.has(OVERFLOW_COLUMN))
        additions.push({ path: [OVERFLOW_COLUMN], type: { kind: "json" }, field: null });
      taken.add(OVERFLOW_COLUMN);
      continue;
    }
    room -= size;
    topRoom -= topSize;
    additions.push(...needed.map((addition) => ({ ...addition, field })));

    const types = [
      column?.type,
      columns.get(timeColumnBeside(name))?.type,
      ...needed.map(({ path, type }) => (path.length === 1 ? type : undefined)),
    ];
    const epochUnit = types.some((type) => type?.kind === "time")
      ? shape.commonEpochUnit
      : undefined;
    if (types.some(Boolean))
      specs.set(field, {
        name,
        field,
        ...specs.get(field),
        epochUnit: specs.get(field)?.epochUnit ?? epochUnit,
      });
  }
  return { additions, specs: [...specs.values()] };
}

function columnsForField(
  { name, field, type: chosen }: ColumnSpec,
  shape: Shape,
  limits: TypeLimits,
): NewColumn[] {
  if (chosen) return [{ path: [name], type: CHOSEN_TYPES[chosen](limits, shape) }];
  const time = inferTime(shape, field, limits);
  if (time?.isWhole) return [{ path: [name], type: time.type }];

  const type = inferType(shape, field, limits);
  if (!type) return [];
  const beside = time ? [{ path: [timeColumnBeside(name)], type: time.type }] : [];
  return [{ path: [name], type }, ...beside];
}

function missingChildren(
  path: string[],
  declared: ValueType,
  seen: Shape | null,
  limits: TypeLimits,
): NewColumn[] {
  if (declared.kind === "array")
    return missingChildren(path, declared.element, seen?.element ?? null, limits);
  if (declared.kind !== "object" || declared.open) return [];

  const additions = [...(seen?.fields ?? [])].flatMap(([key, shape]) => {
    const childPath = [...path, declared.fields.has(key) ? key : declaredKeyOf(key)];
    const child = declared.fields.get(childPath.at(-1) ?? key);
    if (child) return missingChildren(childPath, child, shape, limits);
    const type = inferType(shape, key, limits);
    return type ? { path: childPath, type } : [];
  });
  // Two keys can be declared under one name.
  return [
    ...new Map(additions.map((addition) => [JSON.stringify(addition.path), addition])).values(),
  ];
}
