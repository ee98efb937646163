import type { Json, JsonObject } from "@/lib/values/json";
import { Misfit } from "@/lib/values/misfit";
import { BadRecord } from "@/server/formats/bad-record";
import { closureOf } from "./closures";
import { pointingInto } from "./syntax/mistake";
import { parseExpression, parseType } from "./syntax/parse";
import { castTo } from "./values/cast";
import { fromJson, toJson } from "./values/datum";

export interface CompiledExpression {
  /** Every number in the result is an `ExactNumber`. Throws a `BadRecord`. */
  evaluate(fields: JsonObject): Json;
  /** The top-level fields that it reads, as written: a bare name matches a field in any case. */
  fields: string[];
}

/** Throws a `WeirError` that points at the mistake. */
export function compileExpression(text: string): CompiledExpression {
  const { evaluate, fields } = pointingInto(text, () => closureOf(parseExpression(text), text));
  return { evaluate: (record) => toJson(evaluate(record)), fields };
}

/** `CAST(value AS typeText)`. Its `BadRecord` names no field, which only the caller knows. */
export function compileCastTo(typeText: string): (value: Json) => Json {
  const cast = pointingInto(typeText, () => castTo(parseType(typeText)));
  return (value) => {
    try {
      return toJson(cast(fromJson(value)));
    } catch (thrown) {
      if (!(thrown instanceof Misfit)) throw thrown;
      const { example, problem } = thrown;
      throw new BadRecord(`In the cast to ${typeText}, the value ${example} ${problem}.`);
    }
  };
}
