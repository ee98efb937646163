import { ExactNumber, type Json } from "@/lib/values/json";
import { BadRecord } from "./bad-record";

// Not 12E3, which is more often a code.
const NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][+-]\d+|(?<=\.\d+)[eE]\d+)?$/;
const QUOTE = 34;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/**
 * Splits delimited text into lines of cells. An empty cell is null and `""` is empty text, which
 * the CSV libraries either cannot tell apart or take 20 µs a record to. A bare number or boolean is
 * one; with `literally`, numbers keep their spelling.
 */
export function parseCsv(text: string, delimiter: string, literally: boolean): Json[][] {
  const separator = delimiter.charCodeAt(0);
  const lines: Json[][] = [];
  let cells: Json[] = [];
  for (let at = 0; at <= text.length; ) {
    const isQuoted = text.charCodeAt(at) === QUOTE;
    const afterQuotes = isQuoted ? endOfQuotes(text, at) : at;
    const end = endOfCell(text, afterQuotes, separator);
    if (isQuoted && end > afterQuotes) throw malformed("has text after a closing quote");
    cells.push(
      isQuoted
        ? text.slice(at + 1, end - 1).replaceAll('""', '"')
        : bareCell(text.slice(at, end), literally),
    );

    if (text.charCodeAt(end) !== separator) {
      if (cells.some((cell) => cell !== null)) lines.push(cells);
      cells = [];
    }
    at = end + 1;
  }
  return lines;
}

function endOfQuotes(text: string, opening: number): number {
  for (let at = opening + 1; ; at++) {
    at = text.indexOf('"', at) + 1;
    if (at === 0) throw malformed("has a quote that is never closed");
    if (text.charCodeAt(at) !== QUOTE) return at;
  }
}

function endOfCell(text: string, from: number, separator: number): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === separator || code === LINE_FEED || code === CARRIAGE_RETURN) return at;
  }
  return text.length;
}

function bareCell(text: string, literally: boolean): Json {
  if (text === "") return null;
  if (text === "true" || text === "false") return text === "true";
  if (!NUMBER.test(text)) return text;
  const isShort = text.length <= 15 && !text.includes("e") && !text.includes("E");
  return isShort && !literally ? Number(text) : new ExactNumber(text);
}

const malformed = (fault: string) =>
  new BadRecord(`The CSV line ${fault}.`, null, "Misplaced quote");

/** The names that a header line gives. */
export const namesIn = (cells: Json[]) =>
  cells.map((cell, index) => (typeof cell === "string" && cell.trim()) || `column_${index + 1}`);

/** The line is a header with these names, in any order. */
export function isReordering(cells: Json[], names: string[]): boolean {
  if (!cells.every((cell) => cell === null || typeof cell === "string")) return false;
  const found = new Set(namesIn(cells));
  return names.every((name) => found.has(name));
}
