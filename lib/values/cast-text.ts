import { ExactNumber, type Json, stringifyJson } from "./json";
import { Misfit, NEEDS_LITERALS } from "./misfit";
import type { TextType } from "./types";

const utf8 = new TextEncoder();

/** Text stays as it is; anything else becomes its JSON, with numbers as they were written. */
export function castToText(type: TextType): (value: Json) => string {
  const { maxCharacters = Infinity, maxBytes = Infinity, refusesNul = false } = type;
  return (value) => {
    const text = typeof value === "string" ? value : spell(value);
    checkCharacters(text, refusesNul);
    if (text.length > maxCharacters && [...text].length > maxCharacters) {
      throw new Misfit(value, `is longer than ${maxCharacters} characters`);
    }
    if (text.length * 3 > maxBytes && utf8.encode(text).length > maxBytes) {
      throw new Misfit(value, `is longer than the ${maxBytes} bytes that this column holds`);
    }
    return text;
  };
}

function spell(value: Json): string {
  forEachScalar(value, (scalar) => {
    if (typeof scalar === "number") throw NEEDS_LITERALS;
  });
  return stringifyJson(value);
}

export function castToJsonText(refusesNul = false): (value: Json) => string {
  return (value) => {
    forEachScalar(value, (scalar) => {
      if (typeof scalar === "string") checkCharacters(scalar, refusesNul);
    });
    return stringifyJson(value);
  };
}

export function checkCharacters(text: string, refusesNul: boolean): void {
  if (!text.isWellFormed()) throw new Misfit(text, "has half of a surrogate pair");
  if (refusesNul && text.includes("\0")) {
    throw new Misfit(text, "has a NUL character, which PostgreSQL cannot store");
  }
}

/** Visits every key and every value that is not an object or an array. */
export function forEachScalar(value: Json, visit: (scalar: Json) => void): void {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) {
    visit(value);
  } else if (Array.isArray(value)) {
    for (const element of value) forEachScalar(element, visit);
  } else {
    for (const key in value) {
      visit(key);
      forEachScalar(value[key] ?? null, visit);
    }
  }
}
