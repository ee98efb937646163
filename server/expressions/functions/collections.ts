import { stringifyJson } from "@/lib/values/json";
import { toText } from "@/server/expressions/values/cast";
import { compare, extremeOf, isSame } from "@/server/expressions/values/compare";
import { type Datum, isNumber, misfit, toJson } from "@/server/expressions/values/datum";
import { asArray, asStruct, asText, joinTexts } from "@/server/expressions/values/expect";
import { asCount, asFixed } from "@/server/expressions/values/numbers";
import { define, TAKES_NULLS } from "./definition";

function distinct(array: Datum): Datum[] {
  const seen = new Set<string>();
  return asArray(array).filter((value) => {
    const key = isNumber(value) ? asFixed(value).value.toString() : stringifyJson(toJson(value));
    return !seen.has(key) && seen.add(key);
  });
}

function sort(array: Datum, direction: Datum = "ASC"): Datum[] {
  const word = asText(direction).toUpperCase();
  if (word !== "ASC" && word !== "DESC") throw misfit(direction, "is not 'ASC' or 'DESC'");
  const sign = word === "ASC" ? 1 : -1;
  return asArray(array).toSorted((a, b) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : sign * compare(a, b),
  );
}

function slice(array: Datum, from: Datum, to: Datum): Datum {
  const [elements, first, last] = [asArray(array), asCount(from), asCount(to)];
  const isInside = first >= 1 && last <= elements.length && first <= last + 1;
  return isInside ? elements.slice(first - 1, last) : null;
}

export const COLLECTION_FUNCTIONS = [
  define(
    "ARRAY_CONCAT(array, other)",
    "One array after the other; a null array counts as empty.",
    (array, other) =>
      array === null || other === null ? (array ?? other) : [...asArray(array), ...asArray(other)],
    TAKES_NULLS,
  ),
  define(
    "ARRAY_CONTAINS(array, value)",
    "Whether the array holds the value.",
    (array, value) => array !== null && asArray(array).some((element) => isSame(element, value)),
    TAKES_NULLS,
  ),
  define("ARRAY_DISTINCT(array)", "Without repeats, in order of first appearance.", distinct),
  define(
    "ARRAY_JOIN(array, [separator])",
    "The elements as one text, with commas unless told otherwise.",
    (array, separator = ",") => joinTexts(asArray(array).map(toText), asText(separator)),
  ),
  define("ARRAY_LENGTH(array)", "The number of elements.", (array) =>
    BigInt(asArray(array).length),
  ),
  define("ARRAY_MAX(array)", "The largest element.", (array) => extremeOf(asArray(array), 1)),
  define("ARRAY_MIN(array)", "The smallest element.", (array) => extremeOf(asArray(array), -1)),
  define(
    "ARRAY_REMOVE(array, value)",
    "Without the elements that equal the value, which may be NULL.",
    (array, value) =>
      array === null ? null : asArray(array).filter((element) => !isSame(element, value)),
    TAKES_NULLS,
  ),
  define("ARRAY_SORT(array, [direction])", "Sorted 'ASC' or 'DESC', with nulls last.", sort),
  define("MAP_KEYS(map)", "An array of an object's keys.", (map) => Object.keys(asStruct(map))),
  define("MAP_VALUES(map)", "An array of an object's values.", (map) =>
    Object.values(asStruct(map)),
  ),
  define("SLICE(array, from, to)", "The elements from one position to another, inclusive.", slice),
];
