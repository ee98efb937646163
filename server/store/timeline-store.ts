import type { JobEvent } from "@/lib/schemas/timeline";
import type { Store } from "./store";

const KEPT_PER_JOB = 1000;

/** What has happened to each job. A job's events go when it does. */
export class TimelineStore {
  constructor(private readonly store: Store) {}

  add(job: string, { at = Date.now(), kind, message, field }: Omit<JobEvent, "at"> & { at?: number }): void {
    const { sqlite } = this.store;
    sqlite
      .prepare("INSERT INTO job_events (job, at, kind, message, field) SELECT name, ?, ?, ?, ? FROM jobs WHERE name = ?")
      .run(at, kind, message, field ?? null, job);
    sqlite
      .prepare(
        `DELETE FROM job_events WHERE job = ?1
         AND id <= (SELECT id FROM job_events WHERE job = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`,
      )
      .run(job, KEPT_PER_JOB);
  }

  /** Newest first. */
  list(job: string): JobEvent[] {
    return this.store.sqlite
      .prepare("SELECT at, kind, message, field FROM job_events WHERE job = ? ORDER BY id DESC")
      .all(job)
      .map((event) => ({ ...event, field: event.field ?? undefined }));
  }
}
