import type { TableId } from "./table";

/** Words that CrateDB or PostgreSQL reserves, by `pg_get_keywords()`. */
const RESERVED = new Set(
  `add all alter analyse analyze and any array as asc asymmetric authorization between binary both by
  called case cast check collate collation column concurrently constraint costs create cross
  current_catalog current_date current_role current_schema current_time current_timestamp
  current_user default deferrable delete deny desc describe directory distinct do drop else end
  escape except exists extract false fetch first for foreign freeze from full function grant group
  having if ilike in index initially inner input insert intersect into is isnull join last lateral
  leading left like limit localtime localtimestamp match natural not notnull null nulls object offset
  on only or order outer overlaps persistent placing primary recursive references reset returning
  returns revoke right select session_user set similar some stratify symmetric system_user table
  tablesample then to trailing transient true try_cast unbounded union unique update user using
  variadic verbose when where window with`.split(/\s+/),
);

export const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;

export const quoteTable = (table: TableId) => `${quote(table.schema)}.${quote(table.name)}`;

export const quoteText = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** For SQL that people read and edit: quoted only where it must be. */
export function quoteIfNeeded(name: string): string {
  return /^[a-z][a-z0-9_]*$/.test(name) && !RESERVED.has(name) ? name : quote(name);
}

export const readableTable = (table: TableId) =>
  `${quoteIfNeeded(table.schema)}.${quoteIfNeeded(table.name)}`;

/** The name that an identifier in SQL stands for. */
export function unquote(identifier: string): string {
  return identifier.startsWith('"')
    ? identifier.slice(1, -1).replaceAll('""', '"')
    : identifier.toLowerCase();
}
