import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { isWeirError, messageOf, WeirError } from "@/lib/errors";
import { MIGRATIONS } from "./migrations";

export type Store = InstanceType<typeof DatabaseSync>;

/** Opens the console's SQLite file at the newest revision, and keeps other consoles out of it. */
export function openStore(dataDir: string, migrations = MIGRATIONS): Store {
  let store: Store | undefined;
  try {
    mkdirSync(dataDir, { recursive: true });
    store = new DatabaseSync(join(dataDir, "weir.db"));
    // The lock is the operating system's, so it ends with the process however that dies.
    store.exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; BEGIN EXCLUSIVE; COMMIT",
    );
    migrate(store, migrations, dataDir);
    return store;
  } catch (cause) {
    store?.close();
    throw explain(cause, dataDir);
  }
}

function migrate(store: Store, migrations: string[], dataDir: string): void {
  const { user_version: revision } = store.prepare("PRAGMA user_version").get();
  if (revision > migrations.length) {
    throw new WeirError(
      "conflict",
      `The data folder ${dataDir} is at revision ${revision}; this version knows ${migrations.length}. Upgrade Weir.`,
    );
  }
  for (const [index, sql] of migrations.entries()) {
    if (index >= revision) store.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`);
  }
}

function explain(cause: unknown, dataDir: string): WeirError {
  if (isWeirError(cause)) return cause;
  const said = messageOf(cause);
  const message = said.includes("database is locked")
    ? `Another Weir is using the data folder ${dataDir}. Stop it, or choose another with --data-dir.`
    : `The data folder ${dataDir} cannot be opened (${said}). Check its rights and free space, or choose another with --data-dir.`;
  return new WeirError("conflict", message, { cause });
}
