import { checkConstant, resolveCall } from "./resolve-call";
import type { Comparison, Expression, ExpressionOf } from "./syntax/ast";
import { Mistake } from "./syntax/mistake";
import { castTo } from "./values/cast";
import { compare, isSame } from "./values/compare";
import { type Datum, isStruct, memberOf } from "./values/datum";
import { asArray, asBoolean, asStruct, asText, joinTexts } from "./values/expect";
import { asCount, asNumeric, calculate } from "./values/numbers";
import { likePatterns } from "./values/patterns";

/** What a node does with its operands' values. */
export interface Operation {
  operands: Expression[];
  /** Throws a `Misfit` for a value that it cannot take. */
  run(...values: Datum[]): Datum;
  /** The result when any operand is null. Without it, `run` sees the nulls. */
  onNull?: null | false;
  /** A value after which the remaining operands are neither evaluated nor passed. */
  stopsAt?(value: Datum): boolean;
}

const COMPARISONS: Record<Comparison, (left: Datum, right: Datum) => boolean> = {
  "=": isSame,
  "<>": (left, right) => !isSame(left, right),
  "<": (left, right) => compare(left, right) < 0,
  "<=": (left, right) => compare(left, right) <= 0,
  ">": (left, right) => compare(left, right) > 0,
  ">=": (left, right) => compare(left, right) >= 0,
  "IS DISTINCT FROM": (left, right) => !isSame(left, right),
};

const nullIfNull = (operands: Expression[], run: Operation["run"]): Operation => ({
  operands,
  run,
  onNull: null,
});

/** KSQL's tests are false on a null, where standard SQL's are unknown. */
function test(operands: Expression[], run: Operation["run"]): Operation {
  operands.slice(1).forEach(refuseDoubleQuotes);
  return { operands, run, onNull: false };
}

export function operationOf(
  node: Exclude<Expression, { kind: "constant" | "number" | "field" | "case" }>,
): Operation {
  switch (node.kind) {
    case "member":
      return nullIfNull([node.of], (of) => memberOf(asStruct(of), node.name));
    case "subscript":
      refuseDoubleQuotes(node.index);
      return nullIfNull([node.of, node.index], elementOf);
    case "not":
      return nullIfNull([node.operand], (value) => !asBoolean(value));
    case "is-null":
      return { operands: [node.operand], run: (value) => value === null };
    case "negate":
      return nullIfNull([node.operand], (value) => calculate("*", value, -1n));
    case "plus":
      return nullIfNull([node.operand], asNumeric);
    case "and":
    case "or":
      return logical([node.left, node.right], node.kind === "or");
    case "concat":
      return nullIfNull([node.left, node.right], concatenate);
    case "arithmetic":
      return nullIfNull([node.left, node.right], (left, right) =>
        node.operator === "+" && typeof left === "string" && typeof right === "string"
          ? concatenate(left, right)
          : calculate(node.operator, left, right),
      );
    case "compare": {
      const comparison = test([node.left, node.right], COMPARISONS[node.operator]);
      if (node.operator === "IS DISTINCT FROM") return { ...comparison, onNull: undefined };
      const nothing = comparison.operands.find(
        (one) => one.kind === "constant" && one.value === null,
      );
      if (!nothing) return comparison;
      throw new Mistake(nothing, "A comparison with NULL is never true. Write IS [NOT] NULL.");
    }
    case "between":
      return test(
        [node.operand, node.low, node.high],
        (value, low, high) => compare(value, low) >= 0 && compare(value, high) <= 0,
      );
    case "in":
      node.list.forEach(refuseDoubleQuotes);
      return {
        operands: [node.operand, ...node.list],
        run: (value, ...list) => value !== null && list.some((one) => isSame(value, one)),
      };
    case "like":
      return like(node);
    case "cast":
      return { operands: [node.operand], run: castTo(node.type) };
    case "array":
      return { operands: node.elements, run: (...elements) => elements };
    case "struct":
      return struct(node);
    case "map":
      return { operands: node.entries.flatMap(({ key, value }) => [key, value]), run: mapOf };
    case "call": {
      const { definition, args } = resolveCall(node);
      return {
        operands: args,
        run: definition.run,
        onNull: definition.takesNulls ? undefined : null,
        stopsAt: definition.stopsAtValue ? (value) => value !== null : undefined,
      };
    }
  }
}

const concatenate = (left: Datum, right: Datum) => joinTexts([asText(left), asText(right)]);

function elementOf(of: Datum, index: Datum): Datum {
  if (isStruct(of)) return memberOf(of, { text: asText(index), quote: "`" });
  const [elements, position] = [asArray(of), asCount(index)];
  return position === 0 ? null : (elements.at(position > 0 ? position - 1 : position) ?? null);
}

/** `decisive` is the value that settles it: true for OR, false for AND. */
function logical(operands: Expression[], decisive: boolean): Operation {
  return {
    operands,
    stopsAt: (value) => value === decisive,
    run: (...values) => {
      if (values.map(asBoolean).includes(decisive)) return decisive;
      return values.includes(null) ? null : !decisive;
    },
  };
}

function like(node: ExpressionOf<"like">): Operation {
  if (node.escape !== undefined && [...node.escape].length !== 1) {
    throw new Mistake(node.pattern, "ESCAPE takes exactly one character.");
  }
  const patternOf = likePatterns(node.escape);
  checkConstant(node.pattern, patternOf);
  return test([node.operand, node.pattern], (text, pattern) =>
    patternOf(asText(pattern)).testExact(asText(text)),
  );
}

function struct({ members }: ExpressionOf<"struct">): Operation {
  const names = members.map(({ name }) => name.text);
  const repeated = members.find(({ name }, index) => names.indexOf(name.text) < index);
  if (repeated) throw new Mistake(repeated.name, "This name is given twice. Remove one.");
  return {
    operands: members.map(({ value }) => value),
    run: (...values) => Object.fromEntries(names.map((name, at) => [name, values[at] ?? null])),
  };
}

function mapOf(...keysAndValues: Datum[]): Datum {
  const entries: [string, Datum][] = [];
  for (let at = 0; at < keysAndValues.length; at += 2) {
    entries.push([asText(keysAndValues[at] ?? null), keysAndValues[at + 1] ?? null]);
  }
  return Object.fromEntries(entries);
}

/** `status = "ok"` would read a missing field, and a filter would then skip every record. */
function refuseDoubleQuotes(operand: Expression): void {
  if (operand.kind !== "field" || operand.name.quote !== '"') return;
  const { text } = operand.name;
  throw new Mistake(operand, `Write '${text}' for text, or \`${text}\` for a field.`);
}
