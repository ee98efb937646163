import { type Json, stringifyJson } from "./json";

/**
 * Thrown for a value that its type would change. Not an `Error`: a topic can hold millions of
 * these, and a stack trace would cost more than the rest of the record.
 */
export class Misfit {
  /** Keys from the outermost value down to the one at fault. */
  readonly path: string[] = [];

  constructor(
    readonly value: Json,
    /** Completes "holds 1.9, which …". */
    readonly problem: string,
  ) {}

  get example(): string {
    return abbreviate(stringifyJson(this.value));
  }
}

/** Thrown when the cast needs numbers as they were written; parse literally and cast again. */
export const NEEDS_LITERALS = Symbol("needs literals");

export function abbreviate(text: string, maxLength = 80): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
}
