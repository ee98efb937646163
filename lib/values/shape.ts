import type { EpochUnit } from "@/lib/schemas/job-spec";
import { declaredKeyOf } from "./cast";
import {
  type Decimal,
  parseDecimal,
  plainText,
  scaleOf,
  survivesAsDouble,
  wholeDigitsOf,
} from "./decimal";
import { DeclaredNumber, ExactNumber, type Json } from "./json";
import { DIGITS_AFTER_SECOND, epochUnitOf, fractionDigitsOf, parseIsoTime } from "./time";

type JsonKind = "boolean" | "number" | "string" | "array" | "object";

/** CrateDB's BIGINT refuses the two extremes, so both databases get NUMERIC for them. */
const LARGEST_BIGINT = 2n ** 63n - 2n;

/** What the values seen in one place have in common. It takes literally parsed JSON. */
export class Shape {
  /** How many values of each kind; nulls are not counted. */
  readonly kinds = new Map<JsonKind, number>();
  example: Json = null;

  readonly numbers = {
    declared: undefined as DeclaredNumber["declared"] | undefined,
    writtenAsIntegers: true,
    fitDouble: true,
    fitBigint: true,
    wholeDigits: 0,
    scale: 0,
    epochPrecision: 0,
  };
  readonly strings = { longest: 0, times: 0, timePrecision: 0, zoneless: false };
  /** How many numbers, or strings of digits, could be a time in each unit. */
  readonly epochUnits = new Map<EpochUnit, number>();
  readonly epochSeconds = { earliest: Infinity, latest: -Infinity };
  element: Shape | null = null;
  readonly fields = new Map<string, Shape>();

  add(value: Json): void {
    if (value === null) return;
    this.example ??= value;
    if (typeof value === "boolean") {
      this.count("boolean");
    } else if (typeof value === "string") {
      this.addString(value);
    } else if (typeof value === "number" || value instanceof ExactNumber) {
      this.addNumber(typeof value === "number" ? String(value) : value.literal);
      if (value instanceof DeclaredNumber) {
        this.numbers.declared = value.declared;
        this.numbers.scale = Math.max(this.numbers.scale, value.scale);
      }
    } else if (Array.isArray(value)) {
      this.count("array");
      this.element ??= new Shape();
      for (const element of value) this.element.add(element);
    } else {
      this.count("object");
      for (const [key, child] of Object.entries(value)) this.field(key).add(child);
    }
  }

  /** Two keys would be declared under one name. */
  get hasClashingKeys(): boolean {
    return new Set([...this.fields.keys()].map(declaredKeyOf)).size < this.fields.size;
  }

  /** The unit in which most of the numbers are times. */
  get commonEpochUnit(): EpochUnit | undefined {
    return [...this.epochUnits].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  private field(key: string): Shape {
    const shape = this.fields.get(key) ?? new Shape();
    this.fields.set(key, shape);
    return shape;
  }

  private count(kind: JsonKind): void {
    this.kinds.set(kind, (this.kinds.get(kind) ?? 0) + 1);
  }

  private addString(text: string): void {
    this.count("string");
    const { strings } = this;
    strings.longest = Math.max(strings.longest, text.length);
    if (/^\d{9,19}$/.test(text)) this.countEpoch(parseDecimal(text));
    // A bare date is not a moment, and stays text.
    if (text.length <= 10 || parseIsoTime(text, 6) === null) return;
    strings.times++;
    strings.timePrecision = Math.max(strings.timePrecision, fractionDigitsOf(text));
    strings.zoneless ||= !/[ZzC+-]/.test(text.slice(11));
  }

  private addNumber(literal: string): void {
    this.count("number");
    const decimal = parseDecimal(literal);
    if (!decimal) return;
    const { numbers } = this;
    numbers.writtenAsIntegers &&= !/[.eE]/.test(literal);
    numbers.fitDouble &&= survivesAsDouble(decimal);
    numbers.fitBigint &&= fitsBigint(decimal);
    numbers.wholeDigits = Math.max(numbers.wholeDigits, wholeDigitsOf(decimal));
    numbers.scale = Math.max(numbers.scale, scaleOf(decimal));

    const unit = this.countEpoch(decimal);
    if (unit)
      numbers.epochPrecision = Math.max(
        numbers.epochPrecision,
        DIGITS_AFTER_SECOND[unit] - decimal.exponent,
      );
  }

  private countEpoch(decimal: Decimal | null): EpochUnit | null {
    const unit = decimal && epochUnitOf(decimal);
    if (!unit) return null;
    this.epochUnits.set(unit, (this.epochUnits.get(unit) ?? 0) + 1);
    const second = Number(`${decimal.digits}e${decimal.exponent - DIGITS_AFTER_SECOND[unit]}`);
    this.epochSeconds.earliest = Math.min(this.epochSeconds.earliest, second);
    this.epochSeconds.latest = Math.max(this.epochSeconds.latest, second);
    return unit;
  }
}

function fitsBigint(decimal: Decimal): boolean {
  if (scaleOf(decimal) > 0 || wholeDigitsOf(decimal) > 19) return false;
  return BigInt(plainText({ ...decimal, negative: false })) <= LARGEST_BIGINT;
}
