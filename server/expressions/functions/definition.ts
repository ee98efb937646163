import type { Datum } from "@/server/expressions/values/datum";

export interface FunctionDefinition {
  /**
   * `NAME(first, [optional], …)`, which also gives the number of arguments. A constant for a
   * parameter named `pattern`, `format`, `path` or `…zone` is checked when the call is compiled,
   * and a `unit` is a bare word.
   */
  signature: string;
  description: string;
  /** Otherwise any null argument gives null, and `run` is not called. */
  takesNulls?: boolean;
  /** Arguments after the first that is not null are not evaluated, so they cannot fail. */
  stopsAtValue?: boolean;
  /** Throws a `Misfit` for a value that it cannot take. */
  run(...args: Datum[]): Datum;
}

export function define(
  signature: string,
  description: string,
  run: FunctionDefinition["run"],
  options: Pick<FunctionDefinition, "takesNulls" | "stopsAtValue"> = {},
): FunctionDefinition {
  return { signature, description, run, ...options };
}

export const TAKES_NULLS = { takesNulls: true };

export const nameOf = ({ signature }: FunctionDefinition) => signature.replace(/\(.*/, "");

export function parametersOf({ signature }: FunctionDefinition) {
  const written = signature.slice(signature.indexOf("(") + 1, -1).split(", ");
  return {
    names: written.map((parameter) => parameter.replace(/[[\]]/g, "")),
    fewest: written.filter((parameter) => /^\w/.test(parameter)).length,
    most: written.includes("…") ? Infinity : written.length,
  };
}
