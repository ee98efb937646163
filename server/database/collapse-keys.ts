import { stringifyJson } from "@/lib/values/json";
import type { Value } from "@/lib/values/types";
import type { Row } from "./table";

/**
 * Keeps the last row of each key. PostgreSQL refuses a key twice in a statement, and CrateDB does
 * not promise which would win.
 */
export function collapseKeys(rows: Row[], keyIndexes: number[]): Row[] {
  // A table of row numbers by hash: joining each key into a string for a Map cost four times more.
  const mask = 2 ** Math.ceil(Math.log2(rows.length * 2 + 1)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  const kept: Row[] = [];

  for (const row of rows) {
    let slot = hashKey(row, keyIndexes) & mask;
    let place = slots[slot] ?? -1;
    while (place >= 0 && !hasSameKey(row, kept[place] ?? row, keyIndexes)) {
      slot = (slot + 1) & mask;
      place = slots[slot] ?? -1;
    }
    if (place >= 0) kept[place] = row;
    else slots[slot] = kept.push(row) - 1;
  }
  return kept;
}

const comparable = (value: Value | undefined) =>
  typeof value === "object" ? stringifyJson(value) : value;

function hasSameKey(a: Row, b: Row, keyIndexes: number[]): boolean {
  for (const index of keyIndexes) {
    if (!Object.is(comparable(a[index]), comparable(b[index]))) return false;
  }
  return true;
}

/** Differs between runs, so that no fixed set of keys always collides. */
const SEED = Math.floor(Math.random() * 2 ** 31);
const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function hashKey(row: Row, keyIndexes: number[]): number {
  let hash = SEED;
  for (const index of keyIndexes) {
    const value = comparable(row[index]);
    if (typeof value === "number") {
      double[0] = value;
      hash = mix(mix(hash, doubleWords[0] ?? 0), doubleWords[1] ?? 0);
    } else {
      const text = String(value);
      for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
    }
  }
  return mix(hash, 0);
}
