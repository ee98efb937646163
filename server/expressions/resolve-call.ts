import { Misfit } from "@/lib/values/misfit";
import { type FunctionDefinition, parametersOf } from "./functions/definition";
import { jsonPathOf } from "./functions/json";
import { FUNCTIONS } from "./functions/table";
import { MICROS_BY_UNIT } from "./functions/times";
import type { Expression, ExpressionOf, Span } from "./syntax/ast";
import { closestName, Mistake } from "./syntax/mistake";
import { regexpOf } from "./values/patterns";
import { timeFormatOf } from "./values/time-formats";
import { zoneOf } from "./values/time-zones";

const REMEDIES: [names: RegExp, remedy: string][] = [
  [/^UPPER$/, "Use UCASE."],
  [/^LOWER$/, "Use LCASE."],
  [/^(?:CHAR_)?LENGTH$/, "Use LEN, or ARRAY_LENGTH."],
  [/^SUBSTR$/, "Use SUBSTRING."],
  [/^IF$/, "Write CASE WHEN condition THEN value ELSE other END."],
  [/^(?:NOW|UUID|RANDOM)$/, "It would give another result when a record is read again."],
  [/^(?:TRANSFORM|FILTER|REDUCE)$/, "It needs a lambda."],
  [/^EXPLODE$/, "A job makes a row of each element with source.explode."],
  [/^(?:MIN|MAX)$/, "An expression sees one record; use LEAST or GREATEST."],
  [/^(?:COUNT|SUM|AVG|TOPK|COLLECT_\w+|\w+_BY_OFFSET)$/, "An expression sees one record."],
];

const CONSTANT_CHECKS = new Map<string, (text: string) => unknown>([
  ["pattern", regexpOf],
  ["format", timeFormatOf],
  ["path", jsonPathOf],
  ["zone", zoneOf],
  ["from_zone", zoneOf],
  ["to_zone", zoneOf],
]);

/** Finds the function, and checks what can be checked of its arguments without a record. */
export function resolveCall(call: ExpressionOf<"call">): {
  definition: FunctionDefinition;
  args: Expression[];
} {
  const name = call.name.text.toUpperCase();
  const definition = FUNCTIONS.get(name);
  if (!definition)
    throw new Mistake(call, `The function ${name} is not supported. ${remedy(name)}`);

  const { names, fewest, most } = parametersOf(definition);
  const { length } = call.args;
  if (length < fewest || length > most) {
    const given = length === 1 ? "1 argument" : `${length} arguments`;
    throw new Mistake(call, `${name} cannot take ${given}. Write ${definition.signature}.`);
  }
  const args = call.args.map((arg, index) => {
    checkConstant(arg, CONSTANT_CHECKS.get(names[index] ?? ""));
    return names[index] === "unit" ? microsOfUnit(arg) : arg;
  });
  return { definition, args };
}

function remedy(name: string): string {
  const known = REMEDIES.find(([names]) => names.test(name))?.[1];
  if (known) return known;
  const meant = closestName(name, FUNCTIONS.keys());
  return meant ? `Did you mean ${meant}?` : "docs/expressions.md lists the functions.";
}

function microsOfUnit(unit: Expression): Expression {
  const word = unit.kind === "field" ? unit.name.text.toUpperCase() : "";
  const micros = MICROS_BY_UNIT.get(word) ?? MICROS_BY_UNIT.get(`${word}S`);
  if (micros) return { kind: "number", literal: String(micros), start: unit.start, end: unit.end };
  throw new Mistake(unit, `Expected one of ${[...MICROS_BY_UNIT.keys()].join(", ")}, unquoted.`);
}

export function checkConstant(arg: Expression, check?: (text: string) => unknown): void {
  if (arg.kind !== "constant" || typeof arg.value !== "string") return;
  const text = arg.value;
  beforeAnyRecord(arg, () => check?.(text));
}

/** A value that fails here would fail every record, so it is a mistake in the expression. */
export function beforeAnyRecord<Result>(place: Span, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Misfit) throw new Mistake(place, `${thrown.example} ${thrown.problem}.`);
    throw thrown;
  }
}
