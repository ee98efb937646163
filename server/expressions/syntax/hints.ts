import { type IRecognitionException, tokenMatcher } from "chevrotain";
import { Reserved } from "./tokens";

/** Habits from other languages, and KSQL that Weir lacks, by the text where reading stopped. */
const HINTS: { before?: RegExp; after: RegExp; hint: string }[] = [
  {
    after: /^'(?:[^']|'')*$/,
    hint: "This text has no closing '. Write a quote inside text as ''.",
  },
  { after: /^(?:`[^`]*|"[^"]*)$/, hint: "This name has no closing quote." },
  { after: /^[‘’“”]/, hint: "Put text in straight single quotes: 'text'." },
  { after: /^\./, hint: "Reach into an object with ->, as in a->b. A name with a dot is `a.b`." },
  { after: /^&/, hint: "Write AND." },
  { after: /^\|(?!\|)/, hint: "Write OR, or || to join text." },
  { after: /^!(?!=)/, hint: "Write NOT, or <> for not equal." },
  { after: /^::/, hint: "Write CAST(value AS type)." },
  { after: /^:(?!=)/, hint: "Write := between a name and its value." },
  { after: /^\?/, hint: "Write CASE WHEN condition THEN value ELSE other END." },
  { after: /^;/, hint: "An expression ends without a semicolon." },
  { before: /=$/, after: /^=/, hint: "Compare with a single =." },
  { before: /=$/, after: /^>/, hint: "Lambdas (=>) are not supported. For at least, write >=." },
  { before: /\/$/, after: /^\*/, hint: "This comment has no closing */." },
  { before: /\(\s*$/, after: /^\*/, hint: "Aggregates are not supported in an expression." },
  { before: /^\s*(?:SELECT|WHERE)\s+$/i, after: /^/, hint: "Leave out SELECT and WHERE." },
  { after: /^AT\s+TIME\s+ZONE\b/i, hint: "AT TIME ZONE is not supported. Use CONVERT_TZ." },
  { after: /^ILIKE\b/i, hint: "ILIKE is not supported. Write LCASE(text) LIKE 'pattern'." },
  {
    before: /\b(?:DATE|TIMESTAMP|INTERVAL)\s+$/i,
    after: /^'/,
    hint: "Typed literals are not supported. Use CAST('2025-08-19' AS TIMESTAMP) or TIMESTAMPADD.",
  },
];

export function hintAt(
  source: string,
  offset: number,
  error?: IRecognitionException,
): string | undefined {
  const [head, tail] = [source.slice(0, offset), source.slice(offset)];
  const known = HINTS.find(({ before, after }) => after.test(tail) && (before?.test(head) ?? true));
  if (known || !error) return known?.hint;

  const { token, message } = error;
  if (!tokenMatcher(token, Reserved) || !message.startsWith("Expected a value")) return undefined;
  return `${message} If ${token.image} is a field, write \`${token.image}\`.`;
}
