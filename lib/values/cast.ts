import { castToDecimal, castToDouble, castToInteger, castToReal, decimalOf } from "./cast-number";
import { castToJsonText, castToText, checkCharacters, forEachScalar } from "./cast-text";
import { ExactNumber, isJsonObject, type Json } from "./json";
import { Misfit } from "./misfit";
import { epochUnitOf, formatInstant, fromEpoch, type Instant, parseIsoTime } from "./time";
import type { ObjectType, TimeType, Value, ValueType } from "./types";

/** Takes any value but null. Throws a `Misfit` rather than change it. */
export type Cast = (value: Json) => Value;

/** `onUndeclared` hears of an object's field that has no place in the type and is left out. */
export function compileCast(type: ValueType, onUndeclared: () => void = () => {}): Cast {
  switch (type.kind) {
    case "boolean":
      return castToBoolean;
    case "integer":
      return castToInteger(type.bits);
    case "float":
      return type.bits === 64 ? castToDouble : castToReal;
    case "decimal":
      return castToDecimal(type);
    case "text":
      return castToText(type);
    case "time":
      return castToTime(type);
    case "date":
      return castToDate;
    case "point":
      return castToPoint;
    case "json":
      return castToJsonText(type.refusesNul);
    case "object":
      return castToObject(type, onUndeclared);
    case "array":
      return castToArray(compileCast(type.element, onUndeclared));
    case "other":
      return castToOther(type.accepts);
  }
}

function castToOther(accepts: RegExp | undefined): Cast {
  const toText = castToText({ kind: "text" });
  return (value) => {
    const text = toText(value);
    if (accepts?.test(text) === false) throw new Misfit(value, "is not in this type's exact form");
    return text;
  };
}

function castToBoolean(value: Json): boolean {
  if (value === true || value === "true") return true;
  if (value === false || value === "false") return false;
  throw new Misfit(value, "is not true or false");
}

function castToTime({ precision, epochUnit }: TimeType): (value: Json) => Instant {
  return (value) => {
    const instant = typeof value === "string" ? parseIsoTime(value, precision) : null;
    if (instant !== null) return instant;

    const epoch = decimalOf(value);
    if (!epoch) throw new Misfit(value, "is not a time in ISO 8601, such as 2025-08-19T12:00:00Z");
    const unit = epochUnit ?? epochUnitOf(epoch);
    const counted = unit && fromEpoch(epoch, unit, precision);
    if (counted === null) {
      throw new Misfit(value, `is not a plausible time in ${epochUnit ?? "any unit"} since 1970`);
    }
    return counted;
  };
}

function castToDate(value: Json): string {
  const instant = typeof value === "string" ? parseIsoTime(value, 6) : null;
  const text = instant === null ? "" : formatInstant(instant);
  if (!text.endsWith("T00:00:00.000Z")) throw new Misfit(value, "is not a date such as 2025-08-19");
  return text.slice(0, 10);
}

function castToPoint(value: Json): string {
  if (typeof value === "string") return value;
  if (!Array.isArray(value) || value.length !== 2) {
    throw new Misfit(value, "is not a point such as [longitude, latitude]");
  }
  return `POINT (${value.map(castToDouble).join(" ")})`;
}

function castToArray(castElement: Cast): Cast {
  return (value) => {
    if (!Array.isArray(value)) throw new Misfit(value, "is not an array");
    return value.map((element) => (element === null ? null : castElement(element)));
  };
}

/**
 * The name under which an object's key is declared. CrateDB reads dots and brackets as paths, and
 * cannot read back an array of objects with an emoji in a key.
 */
export function declaredKeyOf(key: string): string {
  return key.slice(0, 200).replace(/[.[\]\p{Cc}\p{Cs}\u{10000}-\u{10FFFF}]/gu, "_");
}

function castToObject(type: ObjectType, onUndeclared: () => void): Cast {
  const casts = new Map<string, Cast>();
  for (const [key, fieldType] of type.fields) casts.set(key, compileCast(fieldType, onUndeclared));
  // An object without a prototype takes any key, but is much slower to fill and to write out.
  const mayHoldProto = type.open || casts.has("__proto__");

  return (value) => {
    if (!isJsonObject(value)) throw new Misfit(value, "is not an object");
    const result: Record<string, Value> = mayHoldProto ? Object.create(null) : {};
    for (const key in value) {
      const name = type.open || casts.has(key) ? key : declaredKeyOf(key);
      const cast = casts.get(name) ?? (type.open ? keepUndeclared : undefined);
      const child = value[key] ?? null;
      try {
        if (Object.hasOwn(result, name))
          throw new Misfit(child, `would share the name "${name}" with another`);
        if (cast) result[name] = child === null ? null : cast(child);
        else if (child !== null) onUndeclared();
      } catch (thrown) {
        if (thrown instanceof Misfit) thrown.path.unshift(key);
        throw thrown;
      }
    }
    return result;
  };
}

const castToBigint = castToInteger(64);

/** An open object holds numbers as 64-bit integers or doubles. */
function keepUndeclared(value: Json): Value {
  forEachScalar(value, (scalar) => {
    if (typeof scalar === "string") checkCharacters(scalar, false);
    if (scalar instanceof ExactNumber) {
      (/[.eE]/.test(scalar.literal) ? castToDouble : castToBigint)(scalar);
    }
  });
  return value;
}
