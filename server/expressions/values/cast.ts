import Big from "big.js";
import { castToDouble } from "@/lib/values/cast-number";
import { ExactNumber, stringifyJson } from "@/lib/values/json";
import type { TypeSyntax } from "@/server/expressions/syntax/ast";
import { closestName, Mistake } from "@/server/expressions/syntax/mistake";
import { type Datum, Fixed, mapMembers, memberOf, misfit, toJson } from "./datum";
import { asArray, asStruct, asTimestamp } from "./expect";
import { asFixed, MAX_DECIMAL_DIGITS, readNumber } from "./numbers";

type Cast = (value: Datum) => Datum;

const PLAIN_TYPES = new Map<string, Cast>([
  ["BOOLEAN", toBoolean],
  ["INT", toInteger(32)],
  ["INTEGER", toInteger(32)],
  ["BIGINT", toInteger(64)],
  ["DOUBLE", (value) => castToDouble(toJson(fromNumericText(value)))],
  ["STRING", toText],
  ["VARCHAR", toText],
  ["TIMESTAMP", asTimestamp],
  ["DATE", (value) => asTimestamp(value).toString().slice(0, 10)],
]);

const OTHER_DIALECTS = new Map([
  ["TEXT", "STRING"],
  ["FLOAT", "DOUBLE"],
  ["REAL", "DOUBLE"],
  ["LONG", "BIGINT"],
  ["BOOL", "BOOLEAN"],
  ["NUMERIC", "DECIMAL"],
]);

const TYPE_NAMES = [...PLAIN_TYPES.keys(), "DECIMAL", "ARRAY", "MAP", "STRUCT"];

/** Null stays null. Throws a `Mistake` for a type that does not exist. */
export function castTo(type: TypeSyntax): Cast {
  const cast = castOfValues(type);
  return (value) => (value === null ? null : cast(value));
}

function castOfValues(type: TypeSyntax): Cast {
  const { name, sizes, members } = type;
  const [first, second] = members;
  const wrongForm = (form: string) => new Mistake(type, `Write this type as ${form}.`);

  const plain = PLAIN_TYPES.get(name);
  if (plain) {
    if (sizes.length > 0 || first) throw wrongForm(name);
    return plain;
  }
  switch (name) {
    case "DECIMAL": {
      const [precision = 0, scale = 0] = sizes;
      const isSized = sizes.length === 2 && sizes.every(Number.isInteger) && !first;
      if (!isSized || precision < Math.max(1, scale) || precision > MAX_DECIMAL_DIGITS) {
        throw wrongForm("DECIMAL(digits, digits after the point), such as DECIMAL(12, 2)");
      }
      return toDecimal(precision, scale);
    }
    case "ARRAY": {
      if (!first || second) throw wrongForm("ARRAY<type>");
      const castElement = castTo(first.type);
      return (value) => asArray(value).map(castElement);
    }
    case "MAP": {
      if (members.length !== 2 || !second || PLAIN_TYPES.get(first?.type.name ?? "") !== toText) {
        throw wrongForm("MAP<STRING, type>");
      }
      const castMember = castTo(second.type);
      return (value) => mapMembers(asStruct(value), castMember);
    }
    case "STRUCT": {
      const casts = members.flatMap(({ name, type }) => (name ? { name, cast: castTo(type) } : []));
      if (casts.length === 0) throw wrongForm("STRUCT<name type, …>");
      return (value) => {
        const struct = asStruct(value);
        return Object.fromEntries(
          casts.map(({ name, cast }) => [name.text, cast(memberOf(struct, name))]),
        );
      };
    }
  }
  const meant = OTHER_DIALECTS.get(name) ?? closestName(name, TYPE_NAMES);
  const remedy = meant ? `Did you mean ${meant}?` : `Use ${TYPE_NAMES.join(", ")}.`;
  throw new Mistake(type, `The type ${name} is not supported. ${remedy}`);
}

export function toText(value: Datum): string {
  const json = toJson(value);
  return typeof json === "string" ? json : stringifyJson(json);
}

function toBoolean(value: Datum): boolean {
  if (typeof value === "boolean") return value;
  const word = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (["true", "t", "yes", "y"].includes(word)) return true;
  if (["false", "f", "no", "n"].includes(word)) return false;
  throw misfit(value, "is not true or false");
}

function fromNumericText(value: Datum): Datum {
  if (typeof value !== "string") return value;
  const literal = value.trim();
  if (!/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/.test(literal)) {
    throw misfit(value, "is not a number");
  }
  return readNumber(literal, "double");
}

/** As in KSQL, a number loses its fraction, but text must spell a whole number. */
function toInteger(bits: number): Cast {
  return (value) => {
    const exact = exactly(value).value;
    const whole = exact.round(0, Big.roundDown);
    if (typeof value === "string" && !whole.eq(exact)) throw misfit(value, "is not a whole number");
    const integer = BigInt(whole.toFixed());
    if (BigInt.asIntN(bits, integer) !== integer)
      throw misfit(value, `does not fit in ${bits} bits`);
    return integer;
  };
}

function toDecimal(precision: number, scale: number): Cast {
  const bound = new Big(10).pow(precision - scale);
  return (value) => {
    const rounded = exactly(value).value.round(scale, Big.roundHalfUp);
    if (rounded.abs().lt(bound)) return new Fixed(rounded, scale);
    throw misfit(value, `has more than ${precision - scale} digits before the point`);
  };
}

/** The digits as written, without a detour through a double. */
const exactly = (value: Datum) =>
  asFixed(
    value instanceof ExactNumber ? readNumber(value.literal, "decimal") : fromNumericText(value),
  );
