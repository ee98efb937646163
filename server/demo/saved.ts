import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { z } from "zod";
import { WeirError } from "@/lib/errors";

export function readSaved<T>(file: string, schema: z.ZodType<T>): T | null {
  if (!existsSync(file)) return null;
  const text = readFileSync(file, "utf8");
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    // No cause is kept: a parser's message quotes the file, which may hold passwords.
    throw new WeirError("invalid", `${file} is damaged. Restore it, or use a new data folder.`);
  }
}

/** Replaces the file in one step. Only its owner can read it. */
export function save(file: string, value: unknown): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, file);
}
