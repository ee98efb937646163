import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseInput } from "@/lib/parse-input";
import { WorkerToken } from "./settings-schema";

export const tokenFileIn = (dataDir: string) => join(dataDir, "worker-token");

/** Made once and kept, so that workers elsewhere outlast a restart of the console. */
export function keptWorkerToken(dataDir: string): string {
  const file = tokenFileIn(dataDir);
  const kept = existsSync(file) ? readFileSync(file, "utf8") : "";
  const token = kept ? parseInput(WorkerToken, kept, file) : randomBytes(32).toString("hex");
  if (!kept) writeFileSync(file, `${token}\n`, { mode: 0o600 });
  // A folder restored from a backup may have lost its modes.
  chmodSync(file, 0o600);
  return token;
}
