import type { Store } from "./store";

/** All of `work` is stored, or none of it. It must not wait for anything. */
export function inTransaction<T>({ sqlite }: Store, work: () => T): T {
  sqlite.exec("BEGIN");
  try {
    const result = work();
    sqlite.exec("COMMIT");
    return result;
  } finally {
    if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
  }
}
