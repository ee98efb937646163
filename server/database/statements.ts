import { unquote } from "./identifiers";

const TOKEN = new RegExp(
  [
    /--[^\n\r]*|\/\*[\s\S]*?(?:\*\/|$)/.source,
    /[eE]'(?:[^'\\]|\\[\s\S]|'')*'?|'(?:[^']|'')*'?/.source,
    /(\$[A-Za-z_]*\$)[\s\S]*?(?:\1|$)/.source,
    /"(?:[^"]|"")*"?|[\p{L}_][\p{L}\p{N}_$]*|\S/u.source,
  ].join("|"),
  "gu",
);

/** Words, quoted names, strings and signs, without comments. */
export function tokensOf(sql: string): string[] {
  return (sql.match(TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));
}

const READING = new Set(["select", "with", "values", "show", "table", "explain"]);
const WRITING = new Set(["insert", "update", "delete", "merge", "into", "analyze", "analyse"]);

/** Judged by its words. PostgreSQL's functions can write too, so it also gets READ ONLY. */
export function onlyReads(sql: string): boolean {
  const words = tokensOf(sql).map((token) => token.toLowerCase());
  const first = words.find((word) => word !== "(") ?? "";
  return READING.has(first) && !words.some((word) => WRITING.has(word));
}

/** The name in a CREATE TABLE statement; null for any other statement. */
export function tableCreatedBy(sql: string): { schema?: string; name: string } | null {
  const tokens = tokensOf(sql);
  const opening = /^create (unlogged )?table (if not exists )?/i.exec(tokens.slice(0, 7).join(" "));
  if (!opening) return null;
  const [first, dot, second] = tokens.slice(opening[0].trim().split(" ").length);
  if (first === undefined) return null;
  return dot === "." && second !== undefined
    ? { schema: unquote(first), name: unquote(second) }
    : { name: unquote(first) };
}

/** Which of `names` an SQL expression mentions. */
export function namesUsedBy(expression: string, names: string[]): string[] {
  const used = new Set(tokensOf(expression).map(unquote));
  return names.filter((name) => used.has(name));
}
