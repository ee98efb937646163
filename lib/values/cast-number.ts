import {
  type Decimal,
  parseDecimal,
  plainText,
  scaleOf,
  survivesAsDouble,
  wholeDigitsOf,
} from "./decimal";
import { ExactNumber, type Json } from "./json";
import { Misfit } from "./misfit";
import type { DecimalType } from "./types";

/** PostgreSQL's own limits for a NUMERIC without a size. */
const LARGEST_DECIMAL = { precision: 131_072 + 16_383, scale: 16_383 };

function literalOf(value: Json): string {
  if (value instanceof ExactNumber) return value.literal;
  return typeof value === "number" || typeof value === "string" ? String(value) : "";
}

/** A number, or text that spells one. */
export function decimalOf(value: Json): Decimal | null {
  return parseDecimal(literalOf(value));
}

function requireDecimal(value: Json): Decimal {
  const decimal = decimalOf(value);
  if (decimal) return decimal;
  const hasLeadingZero = typeof value === "string" && /^0\d+$/.test(value);
  throw new Misfit(value, hasLeadingZero ? "would lose its leading zeros" : "is not a number");
}

export function castToInteger(bits: number): (value: Json) => number | bigint {
  const bound = 2n ** BigInt(bits - 1);
  const safeBound = Math.min(Number(bound), Number.MAX_SAFE_INTEGER);
  return (value) => {
    if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) < safeBound) {
      return value + 0; // Turns -0 into 0.
    }
    const decimal = requireDecimal(value);
    if (scaleOf(decimal) > 0) throw new Misfit(value, "is not a whole number");
    const whole = wholeDigitsOf(decimal) <= 19 ? BigInt(plainText(decimal)) : bound;
    if (whole < -bound || whole >= bound) throw new Misfit(value, `does not fit in ${bits} bits`);
    return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
  };
}

export function castToDouble(value: Json): number {
  if (typeof value === "number") return value;
  const decimal = requireDecimal(value);
  const double = Number(literalOf(value));
  if (!Number.isFinite(double) || (double === 0 && decimal.digits !== "")) {
    throw new Misfit(value, "is outside the range of a double");
  }
  // A fraction may round to the nearest double, but a whole number may be an id.
  if (scaleOf(decimal) === 0 && !survivesAsDouble(decimal)) {
    throw new Misfit(value, "has more digits than a double holds");
  }
  return double;
}

export function castToReal(value: Json): number {
  const double = castToDouble(value);
  const real = Math.fround(double);
  if (real !== double && shortestSpelling(real) !== double) {
    throw new Misfit(value, "has more digits than a 32-bit float holds");
  }
  return double;
}

/** The number that a database prints for this 32-bit float. */
function shortestSpelling(real: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const spelled = Number(real.toPrecision(digits));
    if (Math.fround(spelled) === real) return spelled;
  }
  return Number(real.toPrecision(9));
}

export function castToDecimal({ size = LARGEST_DECIMAL }: DecimalType): (value: Json) => string {
  return (value) => {
    const decimal = requireDecimal(value);
    if (decimal.digits !== "" && -decimal.exponent > size.scale) {
      throw new Misfit(value, `has more than ${size.scale} digits after the point`);
    }
    if (wholeDigitsOf(decimal) > Math.max(0, size.precision - size.scale)) {
      throw new Misfit(
        value,
        `has more than ${size.precision - size.scale} digits before the point`,
      );
    }
    return plainText(decimal);
  };
}
