import Big from "big.js";
import { castToDouble } from "@/lib/values/cast-number";
import { parseDecimal, scaleOf, survivesAsDouble, wholeDigitsOf } from "@/lib/values/decimal";
import { ExactNumber } from "@/lib/values/json";
import type { Arithmetic } from "@/server/expressions/syntax/ast";
import { type Datum, Fixed, isNumber, misfit, type Numeric } from "./datum";

/** Long division takes the square of this, and `1e999999999` is short only as written. */
export const MAX_DECIMAL_DIGITS = 1000;
const TOO_MANY_DIGITS = `has more than ${MAX_DECIMAL_DIGITS} digits`;

const fitsBigint = (value: bigint) => BigInt.asIntN(64, value) === value;

/**
 * Whole digits are a BIGINT, and an exponent makes a DOUBLE. A plain fraction is a DECIMAL in an
 * expression's text and a DOUBLE in a record. Whatever that type would change is a DECIMAL.
 */
export function readNumber(literal: string, fractions: "decimal" | "double"): Numeric {
  const isWhole = !/[.eE]/.test(literal);
  if (isWhole && literal.length <= 20 && fitsBigint(BigInt(literal))) return BigInt(literal);

  const decimal = parseDecimal(literal.replace(/^([+-]?)0+(?=\d)/, "$1"));
  if (!decimal) throw misfit(literal, "is not a number");
  const prefersDouble = !isWhole && (fractions === "double" || /[eE]/.test(literal));
  if (prefersDouble && survivesAsDouble(decimal)) return Number(literal);

  const scale = Math.max(scaleOf(decimal), /\.(\d*)$/.exec(literal)?.[1]?.length ?? 0);
  if (wholeDigitsOf(decimal) + scale > MAX_DECIMAL_DIGITS) {
    throw misfit(new ExactNumber(literal), TOO_MANY_DIGITS);
  }
  const { negative, digits, exponent } = decimal;
  return new Fixed(new Big(`${negative ? "-" : ""}${digits || 0}e${exponent}`), scale);
}

export function asNumeric(value: Datum): Numeric {
  if (value instanceof ExactNumber) return readNumber(value.literal, "double");
  if (isNumber(value)) return value;
  throw misfit(value, `is not a number${typeof value === "string" ? "; use CAST" : ""}`);
}

export function asFixed(value: Datum): Fixed {
  const number = asNumeric(value);
  if (number instanceof Fixed) return number;
  const big = new Big(String(number));
  return new Fixed(big, scaleOfBig(big));
}

const scaleOfBig = (big: Big) => Math.max(0, big.c.length - big.e - 1);

export function asDouble(value: Datum): number {
  const number = asNumeric(value);
  if (!(number instanceof Fixed)) return Number(number);
  const double = number.value.toNumber();
  // The table's cast has the words for a number that a double cannot reach.
  return Number.isFinite(double) ? double : castToDouble(number.value.toExponential());
}

/** A position, a length or a count. */
export function asCount(value: Datum): number {
  const count = asDouble(value);
  if (Number.isSafeInteger(count)) return count;
  throw misfit(value, "is not a small whole number");
}

export function checked<Result extends Numeric>(result: Result, from: Datum): Result {
  if (typeof result === "bigint" && !fitsBigint(result)) {
    throw misfit(from, "gives a result that does not fit in 64 bits; cast it to DECIMAL first");
  }
  if (typeof result === "number" && !Number.isFinite(result)) {
    throw misfit(from, "gives a result that is not a finite number");
  }
  if (
    result instanceof Fixed &&
    Math.max(0, result.value.e + 1) + result.scale > MAX_DECIMAL_DIGITS
  ) {
    throw misfit(from, `gives a result that ${TOO_MANY_DIGITS}`);
  }
  return result;
}

interface Operation {
  integers(left: bigint, right: bigint): bigint;
  doubles(left: number, right: number): number;
  decimals(left: Fixed, right: Fixed): Numeric;
}

const atWiderScale = (method: "plus" | "minus" | "mod") => (left: Fixed, right: Fixed) =>
  new Fixed(left.value[method](right.value), Math.max(left.scale, right.scale));

const OPERATIONS: Record<Arithmetic, Operation> = {
  "+": { integers: (a, b) => a + b, doubles: (a, b) => a + b, decimals: atWiderScale("plus") },
  "-": { integers: (a, b) => a - b, doubles: (a, b) => a - b, decimals: atWiderScale("minus") },
  "%": { integers: (a, b) => a % b, doubles: (a, b) => a % b, decimals: atWiderScale("mod") },
  "/": { integers: (a, b) => a / b, doubles: (a, b) => a / b, decimals: divideDecimals },
  "*": {
    integers: (a, b) => a * b,
    doubles: (a, b) => a * b,
    decimals: (a, b) => new Fixed(a.value.times(b.value), a.scale + b.scale),
  },
};

/** Has its own number of places, which big.js keeps on the constructor. */
const Quotient = Big();

/** Exact where the quotient ends. One that never does, such as a third, is the nearest DOUBLE. */
function divideDecimals(left: Fixed, right: Fixed): Numeric {
  // Each digit of the divisor can add four places to a quotient that ends (1/16 is 0.0625).
  Quotient.DP = left.scale + 4 * (Math.max(0, right.value.e + 1) + right.scale) + 20;
  const quotient = new Quotient(left.value).div(right.value);
  if (!quotient.times(right.value).eq(left.value)) return quotient.toNumber();
  return new Fixed(quotient, Math.max(left.scale, right.scale, scaleOfBig(quotient)));
}

/** A DOUBLE on either side gives a DOUBLE; failing that, a DECIMAL gives a DECIMAL. */
export function calculate(operator: Arithmetic, left: Datum, right: Datum): Numeric {
  const [a, b] = [asNumeric(left), asNumeric(right)];
  if ((operator === "/" || operator === "%") && compareNumbers(b, 0n) === 0) {
    throw misfit(right, "is a divisor of zero; guard it with NULLIF(…, 0)");
  }
  const { integers, doubles, decimals } = OPERATIONS[operator];
  if (typeof a === "bigint" && typeof b === "bigint") return checked(integers(a, b), left);
  if (typeof a === "number" || typeof b === "number") {
    return checked(doubles(asDouble(a), asDouble(b)), left);
  }
  return checked(decimals(asFixed(a), asFixed(b)), left);
}

/** By value, whatever the types: no integer is rounded to be compared. */
export function compareNumbers(left: Numeric, right: Numeric): number {
  if (left instanceof Fixed || right instanceof Fixed) {
    return asFixed(left).value.cmp(asFixed(right).value);
  }
  return left < right ? -1 : Number(left > right);
}
