import { createHash } from "node:crypto";
import { type Datum, misfit } from "@/server/expressions/values/datum";
import { asText, checkTextLength, joinTexts } from "@/server/expressions/values/expect";
import { asCount } from "@/server/expressions/values/numbers";
import { define, TAKES_NULLS } from "./definition";

/** Positions count whole characters, so that no function can cut an emoji in half. */
const charactersOf = (text: Datum) => [...asText(text)];
const presentTexts = (values: Datum[]) => values.filter((value) => value !== null).map(asText);

function substring(text: Datum, start: Datum, length?: Datum): string {
  const characters = charactersOf(text);
  const position = asCount(start);
  const from = Math.max(0, position < 0 ? characters.length + position : position - 1);
  const to = length === undefined ? undefined : from + Math.max(0, asCount(length));
  return characters.slice(from, to).join("");
}

function pad(side: "left" | "right") {
  return (text: Datum, length: Datum, padding: Datum) => {
    const [wanted, filler] = [asCount(length), charactersOf(padding)];
    if (wanted < 0 || filler.length === 0) return null;
    checkTextLength(wanted, length);
    const kept = charactersOf(text).slice(0, wanted);
    const missing = wanted - kept.length;
    const fill =
      asText(padding).repeat(Math.floor(missing / filler.length)) +
      filler.slice(0, missing % filler.length).join("");
    return side === "left" ? fill + kept.join("") : kept.join("") + fill;
  };
}

function instr(text: Datum, part: Datum, start: Datum = 1n, occurrence: Datum = 1n): bigint {
  if (text === null || part === null || start === null || occurrence === null) return 0n;
  const [whole, sought, position] = [asText(text), asText(part), asCount(start)];
  const characters = [...whole];
  if (position === 0 || Math.abs(position) > characters.length || sought === "") return 0n;

  let from = characters.slice(0, position > 0 ? position - 1 : position).join("").length;
  let found = -1;
  for (let left = asCount(occurrence); left > 0; left--) {
    if (from < 0) return 0n;
    found = position > 0 ? whole.indexOf(sought, from) : whole.lastIndexOf(sought, from);
    if (found < 0) return 0n;
    from = found + Math.sign(position);
  }
  return found < 0 ? 0n : BigInt([...whole.slice(0, found)].length + 1);
}

const split = (text: Datum, delimiter: Datum) =>
  delimiter === "" ? charactersOf(text) : asText(text).split(asText(delimiter));

function splitToMap(text: Datum, between: Datum, within: Datum) {
  const entries = split(text, between).map((entry) => split(entry, within));
  return Object.fromEntries(entries.filter((entry) => entry.length > 1));
}

function chr(code: Datum): string {
  const point = asCount(code);
  if (point >= 0 && point <= 0x10ffff) return String.fromCodePoint(point);
  throw misfit(code, "is not a Unicode code point");
}

export const TEXT_FUNCTIONS = [
  define("CHR(code)", "The character with this Unicode code point.", chr),
  define(
    "CONCAT(text, …)",
    "Joins texts, leaving out nulls.",
    (...texts) => joinTexts(presentTexts(texts)),
    TAKES_NULLS,
  ),
  define(
    "CONCAT_WS(separator, text, …)",
    "Joins texts with a separator, leaving out nulls.",
    (separator, ...texts) =>
      separator === null ? null : joinTexts(presentTexts(texts), asText(separator)),
    TAKES_NULLS,
  ),
  define("INITCAP(text)", "Each word with a capital, and the rest in lower case.", (text) =>
    asText(text)
      .toLowerCase()
      .replace(/(?<!\S)\S/gu, (first) => first.toUpperCase()),
  ),
  define(
    "INSTR(text, part, [start], [occurrence])",
    "Where a part is, from 1, or 0. A negative start searches backwards.",
    instr,
    TAKES_NULLS,
  ),
  define("LCASE(text)", "In lower case.", (text) => asText(text).toLowerCase()),
  define("LEN(text)", "The number of characters.", (text) => BigInt(charactersOf(text).length)),
  define("LPAD(text, length, padding)", "Padded on the left, or cut, to a length.", pad("left")),
  define("MD5(text)", "The MD5 hash, in hexadecimal.", (text) =>
    createHash("md5").update(asText(text)).digest("hex"),
  ),
  define("REPLACE(text, old, new)", "Replaces every occurrence.", (text, old, replacement) =>
    joinTexts(old === "" ? ["", ...charactersOf(text), ""] : split(text, old), asText(replacement)),
  ),
  define("RPAD(text, length, padding)", "Padded on the right, or cut, to a length.", pad("right")),
  define("SPLIT(text, delimiter)", "An array of the pieces between delimiters.", split),
  define(
    "SPLIT_TO_MAP(text, entry_delimiter, key_delimiter)",
    "A map from text such as a=1&b=2.",
    splitToMap,
  ),
  define(
    "SUBSTRING(text, start, [length])",
    "A part, from position 1. A negative start counts from the end.",
    substring,
  ),
  define("TRIM(text)", "Without white space at either end.", (text) => asText(text).trim()),
  define("UCASE(text)", "In upper case.", (text) => asText(text).toUpperCase()),
];
