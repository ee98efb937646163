import type { KeyChoice } from "@/lib/schemas/preview";
import { stringifyJson } from "@/lib/values/json";
import type { Row, Table } from "@/server/database/table";
import { canBeKey } from "@/server/ingest/destination/define-table";
import { isOwnColumn } from "@/server/ingest/mapping/column-names";

export interface SampledRow {
  row: Row;
  origin: NonNullable<KeyChoice["example"]>["by"];
}

const IDENTIFIER = /(^|_)(uuid|key|name|device|sensor|host|source)$|id$/;
const OWN_ID = /^(event_?|message_?)?(id|uuid)$/;
const MOST_SUGGESTED = 4;

/** What a key would do to the sampled rows. */
export function judgeKey(table: Table, key: string[], rows: SampledRow[]): KeyChoice {
  const indexesOf = (wanted: (name: string) => boolean) =>
    table.columns.flatMap(({ name }, index) => (wanted(name) ? index : []));
  const spell = (row: Row, indexes: number[]) =>
    stringifyJson(indexes.map((index) => row[index] ?? null));
  const [keyIndexes, dataIndexes] = [
    indexesOf((name) => key.includes(name)),
    indexesOf((name) => !isOwnColumn(name)),
  ];

  const choice: KeyChoice = { key, collisions: 0, differing: 0, example: null };
  const latest = new Map<string, SampledRow>();
  for (const sampled of key.length > 0 ? rows : []) {
    const earlier = latest.get(spell(sampled.row, keyIndexes));
    latest.set(spell(sampled.row, keyIndexes), sampled);
    if (!earlier) continue;
    const differs = spell(earlier.row, dataIndexes) !== spell(sampled.row, dataIndexes);
    if (!choice.example || (differs && choice.differing === 0))
      choice.example = { replaced: earlier.origin, by: sampled.origin };
    choice.collisions++;
    if (differs) choice.differing++;
  }
  return choice;
}

/** Identifiers, alone, in pairs or with a time. Those that would lose no differing row come first. */
export function suggestKeys(table: Table, rows: SampledRow[]): KeyChoice[] {
  const usable = table.columns.filter(
    ({ name, type }, index) =>
      !isOwnColumn(name) &&
      canBeKey(type) &&
      rows.every(({ row }) => (row[index] ?? null) !== null),
  );
  const times = usable
    .filter(({ type }) => type.kind === "time")
    .map(({ name }) => name)
    .slice(0, 2);
  const ids = usable
    .filter(({ name, type }) => type.kind !== "time" && IDENTIFIER.test(name))
    .map(({ name }) => name)
    .slice(0, 5);

  // In a small sample a device's id is unique by chance, so only a record's own id stands alone.
  const own = times.length > 0 ? ids.filter((id) => OWN_ID.test(id)) : ids;
  const candidates = [
    ...own.map((id) => [id]),
    ...own
      .slice(0, 1)
      .flatMap((id) => ids.filter((other) => other !== id).map((other) => [other, id])),
    ...ids.flatMap((id) => times.map((time) => [id, time])),
  ];
  if (rows.length === 0) return [];
  return candidates
    .map((key) => judgeKey(table, key, rows))
    .filter(({ differing }) => differing < rows.length / 4)
    .sort((a, b) => a.differing - b.differing)
    .slice(0, MOST_SUGGESTED);
}
