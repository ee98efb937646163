import type { JobEvent } from "@/lib/schemas/timeline";
import type { Store } from "./store";

const KEPT_PER_JOB = 1000;
/** Workers that say the same within this time have seen the same thing. */
const SAME_EVENT_WITHIN_MS = 60_000;

/** Each `field-missing` of the job ?1 that no `field-back` has followed. */
const STANDING_FLAGS = `SELECT id, field FROM job_events WHERE kind = 'field-missing' AND id IN (
  SELECT max(id) FROM job_events
  WHERE job = ?1 AND kind IN ('field-missing', 'field-back') GROUP BY field)`;

/** What has happened to each job. A job's events go when it does. */
export class TimelineStore {
  constructor(private readonly store: Store) {}

  add(job: string, event: Omit<JobEvent, "at"> & { at?: number }): void {
    const { at = Date.now(), kind, message, field } = event;
    const { sqlite } = this.store;
    sqlite
      .prepare(
        "INSERT INTO job_events (job, at, kind, message, field) SELECT name, ?, ?, ?, ? FROM jobs WHERE name = ?",
      )
      .run(at, kind, message, field ?? null, job);
    sqlite
      .prepare(
        `DELETE FROM job_events WHERE job = ?1
         AND id <= (SELECT id FROM job_events WHERE job = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)
         AND id NOT IN (SELECT id FROM (${STANDING_FLAGS}))`,
      )
      .run(job, KEPT_PER_JOB);
  }

  /** For a worker's event, which the job's other workers may report too. */
  addOnce(job: string, event: JobEvent): void {
    if (!this.isKnown(job, event)) this.add(job, event);
  }

  /** Newest first. */
  list(job: string): JobEvent[] {
    return this.store.sqlite
      .prepare(
        "SELECT at, kind, message, field FROM job_events WHERE job = ? ORDER BY at DESC, id DESC",
      )
      .all(job)
      .map((event) => ({ ...event, field: event.field ?? undefined }));
  }

  lastMessage(job: string, kind: JobEvent["kind"]): string | undefined {
    return this.store.sqlite
      .prepare("SELECT message FROM job_events WHERE job = ? AND kind = ? ORDER BY id DESC LIMIT 1")
      .get(job, kind)?.message;
  }

  missingFields(job: string): string[] {
    return this.store.sqlite
      .prepare(`${STANDING_FLAGS} AND field IS NOT NULL ORDER BY field`)
      .all(job)
      .map(({ field }) => field);
  }

  private isKnown(job: string, { at, kind, message, field }: JobEvent): boolean {
    if (field !== undefined && (kind === "field-missing" || kind === "field-back"))
      return this.missingFields(job).includes(field) === (kind === "field-missing");
    const same = this.store.sqlite
      .prepare(
        "SELECT 1 FROM job_events WHERE job = ? AND kind = ? AND message = ? AND abs(at - ?) <= ?",
      )
      .get(job, kind, message, at, SAME_EVENT_WITHIN_MS);
    return same !== undefined;
  }
}
