import { isWeirError, WeirError } from "@/lib/errors";
import type { Transform } from "@/lib/schemas/job-source";
import type { Json, JsonObject } from "@/lib/values/json";
import { BadRecord } from "@/server/formats/bad-record";

/** Changes a row's fields in place; false filters the row out. */
export type TransformStep = (fields: JsonObject) => boolean;

export async function compileTransforms(transforms: Transform[]): Promise<TransformStep[]> {
  const steps: TransformStep[] = [];
  for (const [index, transform] of transforms.entries()) {
    try {
      steps.push(await compile(transform));
    } catch (error) {
      if (!isWeirError(error)) throw error;
      throw new WeirError(error.kind, `At \`transforms.${index}\`: ${error.message}`, {
        cause: error,
      });
    }
  }
  return steps;
}

async function compile(transform: Transform): Promise<TransformStep> {
  if ("rename" in transform) return (fields) => rename(fields, transform.rename, transform.to);

  // Only here, as the parser takes 200 ms to load.
  const { compileCastTo, compileExpression } = await import("@/server/expressions/compile");
  if ("filter" in transform) {
    const { evaluate } = compileExpression(transform.filter);
    return (fields) => {
      const verdict = evaluate(fields);
      if (verdict === null || typeof verdict === "boolean") return verdict === true;
      throw new BadRecord(
        `The filter \`${transform.filter}\` gives something other than true or false.`,
      );
    };
  }
  if ("compute" in transform) {
    const { evaluate } = compileExpression(transform.as);
    return (fields) =>
      setField(
        fields,
        transform.compute,
        naming(transform.compute, () => evaluate(fields)),
      );
  }
  const cast = compileCastTo(transform.to);
  const field = transform.cast;
  return (fields) =>
    !Object.hasOwn(fields, field) ||
    setField(
      fields,
      field,
      naming(field, () => cast(fields[field] ?? null)),
    );
}

/** Gives a failure that names no field this one. */
function naming(field: string, evaluate: () => Json): Json {
  try {
    return evaluate();
  } catch (thrown) {
    if (!(thrown instanceof BadRecord) || thrown.field !== null) throw thrown;
    throw new BadRecord(`Field \`${field}\`: ${thrown.reason}`, field, thrown.problem);
  }
}

function rename(fields: JsonObject, from: string, to: string): boolean {
  if (from === to || !Object.hasOwn(fields, from)) return true;
  const value = fields[from] ?? null;
  delete fields[from];
  if (!Object.hasOwn(fields, to) || fields[to] === null) return setField(fields, to, value);
  if (value === null) return true;
  throw new BadRecord(
    `Field \`${from}\` cannot be renamed, as the record has a value for \`${to}\` too.`,
    from,
  );
}

/** Defined rather than assigned, so that `__proto__` is a name like any other. */
export function setField(fields: JsonObject, name: string, value: Json): true {
  if (name === "__proto__")
    Object.defineProperty(fields, name, { value, enumerable: true, configurable: true });
  else fields[name] = value;
  return true;
}
