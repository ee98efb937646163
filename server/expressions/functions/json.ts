import { stringifyJson } from "@/lib/values/json";
import { toText } from "@/server/expressions/values/cast";
import { type Datum, isStruct, memberOf, misfit, toJson } from "@/server/expressions/values/datum";
import { asText } from "@/server/expressions/values/expect";
import { remembering } from "@/server/expressions/values/patterns";
import { BadRecord } from "@/server/formats/bad-record";
import { decodeJson } from "@/server/formats/json";
import { define, TAKES_NULLS } from "./definition";

const PATH_STEP = /\.([^.[\]*]+)|\[(-?\d+)\]|\[(?:"([^"]*)"|'([^']*)')\]/gy;

/** Keys and zero-based indexes. */
export const jsonPathOf = remembering((path): (string | number)[] => {
  const steps = [...path.slice(1).matchAll(PATH_STEP)];
  if (`$${steps.map(([step]) => step).join("")}` !== path) {
    throw misfit(path, "is not a path such as $.items[0].name");
  }
  return steps.map(
    ([, key, index, doubleQuoted, quoted]) => key ?? doubleQuoted ?? quoted ?? Number(index),
  );
});

function tryParsing(text: Datum): Datum | undefined {
  try {
    return decodeJson(asText(text), true);
  } catch (thrown) {
    if (thrown instanceof BadRecord) return undefined;
    throw thrown;
  }
}

/** JSON as text, or a part of the record that is parsed already. */
function documentOf(json: Datum): Datum {
  const document = typeof json === "string" ? tryParsing(json) : json;
  if (document !== undefined) return document;
  throw misfit(json, "is not JSON; test it with IS_JSON_STRING");
}

function extract(json: Datum, path: Datum): Datum {
  let value = documentOf(json);
  for (const step of jsonPathOf(asText(path))) {
    if (typeof step === "number") value = Array.isArray(value) ? (value[step] ?? null) : null;
    else value = isStruct(value) ? memberOf(value, { text: step, quote: "`" }) : null;
  }
  return value === null ? null : toText(value);
}

export const JSON_FUNCTIONS = [
  define("EXTRACTJSONFIELD(json, path)", "The value at a path such as $.a[0].b, as text.", extract),
  define(
    "IS_JSON_STRING(text)",
    "Whether the text is JSON.",
    (text) => text !== null && tryParsing(text) !== undefined,
    TAKES_NULLS,
  ),
  define("JSON_ARRAY_LENGTH(json)", "The length of a JSON array; null for other JSON.", (json) => {
    const document = documentOf(json);
    return Array.isArray(document) ? BigInt(document.length) : null;
  }),
  define("JSON_KEYS(json)", "The keys of a JSON object; null for other JSON.", (json) => {
    const document = documentOf(json);
    return isStruct(document) ? Object.keys(document) : null;
  }),
  define(
    "TO_JSON_STRING(value)",
    "Any value as JSON text.",
    (value) => stringifyJson(toJson(value)),
    TAKES_NULLS,
  ),
];
