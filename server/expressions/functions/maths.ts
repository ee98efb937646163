import Big from "big.js";
import { extremeOf } from "@/server/expressions/values/compare";
import { type Datum, Fixed, misfit, type Numeric } from "@/server/expressions/values/datum";
import {
  asCount,
  asDouble,
  asFixed,
  asNumeric,
  calculate,
  checked,
  compareNumbers,
  MAX_DECIMAL_DIGITS,
} from "@/server/expressions/values/numbers";
import { define, TAKES_NULLS } from "./definition";

const signOf = (value: Datum) => compareNumbers(asNumeric(value), 0n);

/** Rounds the digits that a number prints, so 1.005 goes up, and gives the type that came in. */
function roundTo(value: Datum, places: Datum, mode: Big.RoundingMode): Numeric {
  const [number, scale] = [asNumeric(value), asCount(places)];
  if (Math.abs(scale) > MAX_DECIMAL_DIGITS) throw misfit(places, "is too many places");
  const rounded = asFixed(number).value.round(scale, mode);
  if (typeof number === "bigint") return checked(BigInt(rounded.toFixed()), value);
  if (typeof number === "number") return checked(rounded.toNumber(), value);
  return new Fixed(rounded, Math.max(0, Math.min(scale, number.scale)));
}

/** As in KSQL, a half goes towards positive infinity: 2.5 is 3 and -2.5 is -2. */
function round(value: Datum, places?: Datum): Numeric {
  const number = asNumeric(value);
  if (places === undefined && typeof number === "number") {
    return checked(BigInt(Math.round(number)), value);
  }
  const away = roundTo(number, places ?? 0n, Big.roundHalfUp);
  if (signOf(number) >= 0) return away;
  const scaled = asFixed(number).value.times(`1e${asCount(places ?? 0n)}`);
  return scaled.mod(1).eq(-0.5) ? roundTo(number, places ?? 0n, Big.roundDown) : away;
}

const towards = (direction: 1 | -1) => (value: Datum) =>
  roundTo(value, 0n, signOf(value) === direction ? Big.roundUp : Big.roundDown);

const ofDoubles =
  (formula: (...numbers: number[]) => number) =>
  (...args: Datum[]) =>
    checked(formula(...args.map(asDouble)), args[0] ?? null);

export const MATHS_FUNCTIONS = [
  define("ABS(number)", "Without its sign.", (value) =>
    signOf(value) < 0 ? calculate("*", value, -1n) : value,
  ),
  define("CEIL(number)", "Rounded up to a whole number.", towards(1)),
  define("EXP(number)", "e to this power.", ofDoubles(Math.exp)),
  define("FLOOR(number)", "Rounded down to a whole number.", towards(-1)),
  define(
    "GREATEST(value, …)",
    "The largest, leaving out nulls.",
    (...values) => extremeOf(values, 1),
    TAKES_NULLS,
  ),
  define(
    "LEAST(value, …)",
    "The smallest, leaving out nulls.",
    (...values) => extremeOf(values, -1),
    TAKES_NULLS,
  ),
  define("LN(number)", "The natural logarithm.", ofDoubles(Math.log)),
  define("POWER(number, exponent)", "A number to a power, as a DOUBLE.", ofDoubles(Math.pow)),
  define("ROUND(number, [places])", "The nearest; a half goes up, so -2.5 gives -2.", round),
  define("SIGN(number)", "-1, 0 or 1.", (value) => BigInt(signOf(value))),
  define("SQRT(number)", "The square root.", ofDoubles(Math.sqrt)),
  define("TRUNC(number, [places])", "Cut off towards zero.", (value, places = 0n) =>
    roundTo(value, places, Big.roundDown),
  ),
];
