import { isSame } from "@/server/expressions/values/compare";
import type { Datum } from "@/server/expressions/values/datum";
import { define, TAKES_NULLS } from "./definition";

const firstValue = (...values: Datum[]) => values.find((value) => value !== null) ?? null;
const LAZY = { takesNulls: true, stopsAtValue: true };

export const NULL_FUNCTIONS = [
  define("COALESCE(value, …)", "The first value that is not null.", firstValue, LAZY),
  define("IFNULL(value, fallback)", "The value, or the fallback if it is null.", firstValue, LAZY),
  define(
    "NULLIF(value, unwanted)",
    "Null if the two are equal, else the value.",
    (value, unwanted) => (isSame(value, unwanted) ? null : value),
    TAKES_NULLS,
  ),
];
