import { type JsonObject, stringifyJson } from "@/lib/values/json";
import { abbreviate, Misfit } from "@/lib/values/misfit";
import { BadRecord, withoutParticulars } from "@/server/formats/bad-record";
import { operationOf } from "./operations";
import { beforeAnyRecord } from "./resolve-call";
import type { Expression, ExpressionOf, Span } from "./syntax/ast";
import { Mistake } from "./syntax/mistake";
import { isSame } from "./values/compare";
import { type Datum, fromJson, memberOf, toJson } from "./values/datum";
import { asBoolean } from "./values/expect";
import { readNumber } from "./values/numbers";

/** A chain such as `a OR b OR c` nests as deep as it is long, and each link takes stack. */
export const MAX_CHAIN = 500;

export interface Closure {
  /** Throws a `BadRecord`. */
  evaluate(fields: JsonObject): Datum;
  /** The top-level fields that it reads, as the expression spells them. */
  fields: string[];
}

/** `source` is the text that the tree's spans point into. Throws a `Mistake`. */
export function closureOf(node: Expression, source: string, depth = 0): Closure {
  if (depth > MAX_CHAIN) {
    throw new Mistake(node, `This chains more than ${MAX_CHAIN} operators. Use IN, or split it.`);
  }
  const compile = (child: Expression) => closureOf(child, source, depth + 1);

  switch (node.kind) {
    case "constant":
      return constant(node.value);
    case "number":
      return constant(beforeAnyRecord(node, () => readNumber(node.literal, "decimal")));
    case "field":
      return blaming(node, source, [node.name.text], (fields) =>
        fromJson(memberOf(fields, node.name)),
      );
    case "case":
      return caseOf(node, source, compile);
  }

  const { run, onNull, stopsAt, ...operation } = operationOf(node);
  const operands = operation.operands.map(compile);
  const fieldNames = fieldsOf(operands);
  return {
    fields: fieldNames,
    evaluate(fields) {
      const values: Datum[] = [];
      for (const operand of operands) {
        const value = operand.evaluate(fields);
        if (value === null && onNull !== undefined) return onNull;
        values.push(value);
        if (stopsAt?.(value)) break;
      }
      try {
        return run(...values);
      } catch (thrown) {
        if (!(thrown instanceof Misfit)) throw thrown;
        const offending = stringifyJson(thrown.value);
        const culprit = values.findIndex((value) => stringifyJson(toJson(value)) === offending);
        throw badRecord(thrown, node, source, operands[culprit]?.fields[0] ?? fieldNames[0]);
      }
    },
  };
}

const constant = (value: Datum): Closure => ({ evaluate: () => value, fields: [] });

const fieldsOf = (closures: Closure[]) => [...new Set(closures.flatMap(({ fields }) => fields))];

function caseOf(
  node: ExpressionOf<"case">,
  source: string,
  compile: (child: Expression) => Closure,
): Closure {
  const subject = node.subject ? compile(node.subject) : constant(null);
  const branches = node.branches.map(({ when, result }) => ({
    when: compile(when),
    result: compile(result),
  }));
  const otherwise = node.otherwise ? compile(node.otherwise) : constant(null);
  const holds = node.subject
    ? (when: Datum, value: Datum) => value !== null && isSame(value, when)
    : asBoolean;

  const parts = [subject, ...branches.flatMap(({ when, result }) => [when, result]), otherwise];
  return blaming(node, source, fieldsOf(parts), (fields) => {
    const value = subject.evaluate(fields);
    const taken = branches.find(({ when }) => holds(when.evaluate(fields), value));
    return (taken?.result ?? otherwise).evaluate(fields);
  });
}

function blaming(place: Span, source: string, names: string[], run: Closure["evaluate"]): Closure {
  return {
    fields: names,
    evaluate(fields) {
      try {
        return run(fields);
      } catch (thrown) {
        throw thrown instanceof Misfit ? badRecord(thrown, place, source, names[0]) : thrown;
      }
    },
  };
}

function badRecord(misfit: Misfit, place: Span, source: string, field?: string): BadRecord {
  const text = abbreviate(source.slice(place.start, place.end).replace(/\s+/g, " "));
  const { example, problem } = misfit;
  const grouping = `In ${text}, a value ${withoutParticulars(problem)}`;
  return new BadRecord(`In ${text}, the value ${example} ${problem}.`, field, grouping);
}
