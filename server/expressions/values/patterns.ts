import { RE2JS } from "re2js";
import { messageOf } from "@/lib/errors";
import { misfit } from "./datum";

const MAX_PATTERN_CHARACTERS = 1000;
/** Matching takes the text's length times this, at worst. */
const MAX_PATTERN_STEPS = 10_000;
const MAX_REMEMBERED = 100;

/** Patterns can come from records, so only so many are kept. */
export function remembering<Result>(make: (key: string) => Result): (key: string) => Result {
  const made = new Map<string, Result>();
  return (key) => {
    const known = made.get(key);
    if (known !== undefined) return known;
    if (made.size >= MAX_REMEMBERED) made.clear();
    const result = make(key);
    made.set(key, result);
    return result;
  };
}

function compilePattern(written: string, expression: string): RE2JS {
  if (written.length > MAX_PATTERN_CHARACTERS) {
    throw misfit(written, `is a pattern of more than ${MAX_PATTERN_CHARACTERS} characters`);
  }
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(expression);
  } catch (error) {
    throw misfit(written, `is not a regular expression in RE2's syntax (${messageOf(error)})`);
  }
  if (pattern.programSize() > MAX_PATTERN_STEPS) throw misfit(written, "repeats too much");
  return pattern;
}

export const regexpOf = remembering((pattern) => compilePattern(pattern, pattern));

/** Gives LIKE's patterns under one escape character. */
export function likePatterns(escapeCharacter?: string): (pattern: string) => RE2JS {
  return remembering((pattern) => {
    let expression = "(?s)";
    let isEscaped = false;
    for (const character of pattern) {
      const isEscape: boolean = !isEscaped && character === escapeCharacter;
      if (isEscaped) expression += RE2JS.quote(character);
      else if (!isEscape) expression += WILDCARDS.get(character) ?? RE2JS.quote(character);
      isEscaped = isEscape;
    }
    if (isEscaped) throw misfit(pattern, "ends with its escape character");
    return compilePattern(pattern, expression);
  });
}

const WILDCARDS = new Map([
  ["%", ".*"],
  ["_", "."],
]);
