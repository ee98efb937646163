/** The number `digits × 10^exponent`, with no zero at either end of `digits`. Zero has none. */
export interface Decimal {
  negative: boolean;
  digits: string;
  exponent: number;
}

// Leading zeros are refused: "00123" is a code, and would not come back as it went in.
const NUMBER = /^([+-]?)(?=\.?\d)(0|[1-9]\d*)?(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

export function parseDecimal(literal: string): Decimal | null {
  const match = NUMBER.exec(literal);
  if (!match) return null;
  const [, sign, whole = "", fraction = "", exponent = "0"] = match;

  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { negative: false, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return {
    negative: sign === "-",
    digits: all.slice(start, end),
    exponent: Number(exponent) + whole.length - end,
  };
}

export const wholeDigitsOf = ({ digits, exponent }: Decimal) =>
  Math.max(0, digits.length + exponent);

export const scaleOf = ({ exponent }: Decimal) => Math.max(0, -exponent);

/** Without an exponent. Check the size first: `1e999999999` is short only as written. */
export function plainText(decimal: Decimal): string {
  const { digits, exponent } = decimal;
  const sign = decimal.negative ? "-" : "";
  if (exponent >= 0) return sign + (digits + "0".repeat(exponent) || "0");
  const padded = digits.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

/** Whether the nearest double prints these digits again. */
export function survivesAsDouble(decimal: Decimal): boolean {
  const { digits, exponent } = decimal;
  if (digits === "") return true;
  if (digits.length > 17) return false;
  const double = Number(`${digits}e${exponent}`);
  const isSame = (printed: Decimal | null) =>
    printed?.digits === digits && printed.exponent === exponent;
  // C's "%.17g" writes 0.1 as 0.10000000000000001, which is still that double.
  return (
    isSame(parseDecimal(String(double))) ||
    (exponent < 0 && isSame(parseDecimal(double.toPrecision(digits.length))))
  );
}
