import type { Matcher } from "re2js";
import { type Datum, misfit } from "@/server/expressions/values/datum";
import { asText, checkTextLength } from "@/server/expressions/values/expect";
import { asCount } from "@/server/expressions/values/numbers";
import { regexpOf } from "@/server/expressions/values/patterns";
import { define } from "./definition";

const matcherOf = (pattern: Datum, text: Datum) => regexpOf(asText(pattern)).matcher(asText(text));

function groupOf(matcher: Matcher, group: Datum): string | null {
  const number = asCount(group);
  if (number >= 0 && number <= matcher.groupCount()) return matcher.group(number);
  throw misfit(group, "is not the number of a group in the pattern");
}

function extract(pattern: Datum, text: Datum, group: Datum = 0n): Datum {
  const matcher = matcherOf(pattern, text);
  return matcher.find() ? groupOf(matcher, group) : null;
}

function extractAll(pattern: Datum, text: Datum, group: Datum = 0n): Datum {
  const matcher = matcherOf(pattern, text);
  const found: Datum[] = [];
  while (matcher.find()) found.push(groupOf(matcher, group));
  return found;
}

function replace(text: Datum, pattern: Datum, replacement: Datum): string {
  const [whole, matcher] = [asText(text), matcherOf(pattern, text)];
  // The odd pieces are `$1` or an escaped character.
  const pieces = asText(replacement).split(/(\$\d|\\.)/s);
  const expand = (piece: string) =>
    piece[0] === "$" ? (groupOf(matcher, BigInt(piece.slice(1))) ?? "") : piece.slice(1);

  let result = "";
  let position = 0;
  while (matcher.find()) {
    result += whole.slice(position, matcher.start());
    for (const [index, piece] of pieces.entries()) {
      result += index % 2 === 0 ? piece : expand(piece);
      checkTextLength(result.length, text);
    }
    position = matcher.end();
  }
  return result + whole.slice(position);
}

export const REGEXP_FUNCTIONS = [
  define("REGEXP_EXTRACT(pattern, text, [group])", "The first match, or one group of it.", extract),
  define("REGEXP_EXTRACT_ALL(pattern, text, [group])", "An array of every match.", extractAll),
  define("REGEXP_REPLACE(text, pattern, new)", "Replaces every match; $1 is a group.", replace),
  define(
    "REGEXP_SPLIT_TO_ARRAY(text, pattern)",
    "An array of the pieces between matches.",
    (text, pattern) =>
      pattern === "" ? [...asText(text)] : regexpOf(asText(pattern)).split(asText(text), -1),
  ),
];
