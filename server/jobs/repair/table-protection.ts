import { hasOrigin } from "@/server/ingest/origin";
import type { Pipeline } from "@/server/ingest/pipeline";

/** How a table takes a late or repeated row: by its origin, by its key alone, or as one more. */
export type Protection = "origin" | "key" | "none";

export async function protectionOf(pipeline: Pipeline): Promise<Protection> {
  const { table, key } = await pipeline.target();
  if (key.length === 0) return "none";
  return hasOrigin(table) ? "origin" : "key";
}

export const STORED_ROWS_STAY =
  "The table has no origin columns to tell which row is newer, so a redrive adds only keys that it lacks. Stored rows stay as they are, and their dead letters are cleared.";
