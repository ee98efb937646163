import { WeirError } from "@/lib/errors";
import type { Reload } from "@/lib/schemas/audit";
import type { Store } from "./store";

const KEPT_PER_JOB = 20;

/** Offsets of one partition, from `from` up to but not including `to`, and how far they are done. */
export interface ReloadSpan {
  topic: string;
  topicId: string;
  generation: number;
  partition: number;
  from: number;
  to: number;
  next: number;
}

export interface StoredReload extends Omit<Reload, "offsets" | "offsetsRead"> {
  job: string;
  spans: ReloadSpan[];
  /** Where other versions of removed rows are looked for, once `spans` are done. */
  restoreSpans: ReloadSpan[];
}

/** Reloads and their progress, so that a console continues what another left. */
export class ReloadStore {
  constructor(private readonly store: Store) {}

  /** Newest first. */
  list(job: string): StoredReload[] {
    return this.select("job = ? ORDER BY id DESC", job);
  }

  unfinished(): StoredReload[] {
    return this.select("ended_at IS NULL");
  }

  find(id: number): StoredReload | undefined {
    return this.select("id = ?", id)[0];
  }

  isReloading(job: string): boolean {
    return this.select("job = ? AND ended_at IS NULL", job).length > 0;
  }

  newestId(job: string): number | null {
    return this.store.sqlite.prepare("SELECT max(id) AS id FROM reloads WHERE job = ?").get(job).id;
  }

  add(reload: Omit<StoredReload, "id">): StoredReload {
    const { sqlite } = this.store;
    if (this.isReloading(reload.job)) throw new WeirError("conflict", ALREADY_RELOADING);
    const { lastInsertRowid } = sqlite
      .prepare("INSERT INTO reloads (job, progress) VALUES (?, ?)")
      .run(reload.job, JSON.stringify(reload));
    sqlite
      .prepare(
        `DELETE FROM reloads WHERE job = ?1
         AND id <= (SELECT id FROM reloads WHERE job = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`,
      )
      .run(reload.job, KEPT_PER_JOB);
    return { ...reload, id: Number(lastInsertRowid) };
  }

  save(reload: StoredReload): void {
    const { sqlite } = this.store;
    sqlite
      .prepare("UPDATE reloads SET progress = ?, ended_at = ? WHERE id = ?")
      .run(JSON.stringify(reload), reload.endedAt, reload.id);
    if (reload.endedAt !== null)
      sqlite.prepare("DELETE FROM reload_removed_keys WHERE reload = ?").run(reload.id);
  }

  noteRemovedKeys(id: number, keys: string[]): void {
    this.store.sqlite
      .prepare("INSERT OR IGNORE INTO reload_removed_keys SELECT ?, value FROM json_each(?)")
      .run(id, JSON.stringify(keys));
  }

  hasRemovedKeys(id: number): boolean {
    const sql = "SELECT 1 FROM reload_removed_keys WHERE reload = ? LIMIT 1";
    return this.store.sqlite.prepare(sql).get(id) !== undefined;
  }

  removedKeysAmong(id: number, keys: string[]): Set<string> {
    const rows: { key: string }[] = this.store.sqlite
      .prepare(
        "SELECT key FROM reload_removed_keys WHERE reload = ? AND key IN (SELECT value FROM json_each(?))",
      )
      .all(id, JSON.stringify(keys));
    return new Set(rows.map(({ key }) => key));
  }

  private select(where: string, ...values: (string | number)[]): StoredReload[] {
    const rows: { id: number; progress: string }[] = this.store.sqlite
      .prepare(`SELECT id, progress FROM reloads WHERE ${where}`)
      .all(...values);
    return rows.map(({ id, progress }) => ({ ...JSON.parse(progress), id }));
  }
}

export const ALREADY_RELOADING = "This job is being reloaded. Wait until that reload has ended.";
