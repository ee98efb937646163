import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { isWeirError, messageOf, WeirError } from "@/lib/errors";
import { MIGRATIONS } from "./migrations/all";

export type Sqlite = InstanceType<typeof DatabaseSync>;

export interface Store {
  sqlite: Sqlite;
  close(): void;
}

/** Opens the console's SQLite file at the newest revision, and keeps other consoles out of it. */
export function openStore(dataDir: string, migrations = MIGRATIONS): Store {
  const opened: Sqlite[] = [];
  const open = (name: string) => {
    const sqlite = new DatabaseSync(join(dataDir, name));
    opened.unshift(sqlite);
    return sqlite;
  };
  const close = () => {
    for (const sqlite of opened.splice(0)) sqlite.close();
  };

  try {
    mkdirSync(dataDir, { recursive: true });
    // SQLite's lock is the operating system's, so it ends with the process however that dies.
    open("weir.lock").exec("BEGIN EXCLUSIVE");
    const sqlite = open("weir.db");
    sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON");
    migrate(sqlite, migrations, dataDir);
    return { sqlite, close };
  } catch (cause) {
    close();
    throw explain(cause, dataDir);
  }
}

function migrate(sqlite: Sqlite, migrations: string[], dataDir: string): void {
  const { user_version: revision } = sqlite.prepare("PRAGMA user_version").get();
  if (revision > migrations.length) {
    throw new WeirError(
      "conflict",
      `The data folder ${dataDir} is at revision ${revision}; this version knows ${migrations.length}. Upgrade Weir.`,
    );
  }
  for (const [index, sql] of migrations.entries()) {
    if (index < revision) continue;
    try {
      sqlite.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`);
    } finally {
      if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
    }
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
