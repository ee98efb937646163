import { randomUUID } from "node:crypto";
import { WeirError } from "@/lib/errors";
import type { Revision } from "@/lib/schemas/job-files";
import { JobSpec } from "@/lib/schemas/job-spec";
import type { SavedPosition } from "@/lib/schemas/workers";
import type { Store } from "./store";
import { inTransaction } from "./transaction";

const KEPT_REVISIONS = 100;

export interface StoredJob {
  spec: JobSpec;
  revision: number;
  /** Changes whenever workers must start the job again. */
  runId: string;
  paused: boolean;
  haltReason: string | null;
  /** A copy of its commits, since Kafka forgets an idle group after seven days. */
  positions: SavedPosition[];
  createdAt: number;
}

/** How a revision came about. */
export interface Change {
  cause: Revision["cause"];
  /** The spec as it was sent, before anything was inferred. */
  asked: JobSpec;
}

interface JobRow {
  spec: string;
  revision: number;
  run_id: string;
  paused: number;
  halt_reason: string | null;
  positions: string;
  created_at: number;
}

export class JobStore {
  constructor(private readonly store: Store) {}

  list(): StoredJob[] {
    return this.store.sqlite.prepare("SELECT * FROM jobs ORDER BY name").all().map(fromRow);
  }

  find(name: string): StoredJob | null {
    const row = this.store.sqlite.prepare("SELECT * FROM jobs WHERE name = ?").get(name);
    return row ? fromRow(row) : null;
  }

  get(name: string): StoredJob {
    const job = this.find(name);
    if (job) return job;
    throw new WeirError("not-found", `There is no job named "${name}". Check the list of jobs.`);
  }

  refuseTakenName(name: string): void {
    if (!this.find(name)) return;
    throw new WeirError(
      "conflict",
      `A job named "${name}" exists already. Edit it, or choose another name.`,
    );
  }

  refuseStaleEdit(name: string, editedRevision: number): void {
    const { revision } = this.get(name);
    if (revision === editedRevision) return;
    throw new WeirError(
      "conflict",
      `You edited revision ${editedRevision} of "${name}", but it is now at ${revision}. Reload it and make your change again.`,
    );
  }

  add(spec: JobSpec, asked = spec): void {
    this.refuseTakenName(spec.name);
    this.withRevision(spec.name, { cause: "created", asked }, () =>
      this.run(
        "INSERT INTO jobs (name, spec, revision, run_id, created_at) VALUES (?, ?, 1, ?, ?)",
        spec.name,
        JSON.stringify(spec),
        randomUUID(),
        Date.now(),
      ),
    );
  }

  /** An edit is also a halted job's next try. */
  replaceSpec(
    spec: JobSpec,
    editedRevision: number,
    change: Change = { cause: "edited", asked: spec },
  ): void {
    this.refuseStaleEdit(spec.name, editedRevision);
    this.withRevision(spec.name, change, () =>
      this.run(
        "UPDATE jobs SET spec = ?, revision = revision + 1, run_id = ?, halt_reason = NULL WHERE name = ?",
        JSON.stringify(spec),
        randomUUID(),
        spec.name,
      ),
    );
  }

  /** Newest first. */
  revisions(name: string, limit = KEPT_REVISIONS): (Revision & Change)[] {
    return this.store.sqlite
      .prepare("SELECT * FROM job_revisions WHERE job = ? ORDER BY revision DESC LIMIT ?")
      .all(name, limit)
      .map(({ revision, at, cause, spec, asked }) => ({
        revision,
        at,
        cause,
        spec: specFrom(spec),
        asked: specFrom(asked),
      }));
  }

  /** False when it was paused already. */
  pause(name: string): boolean {
    return this.run("UPDATE jobs SET paused = 1 WHERE name = ? AND NOT paused", name);
  }

  /** False when it was neither paused nor halted. */
  resume(name: string): boolean {
    return this.run(
      `UPDATE jobs SET paused = 0, halt_reason = NULL, run_id = ?
       WHERE name = ? AND (paused OR halt_reason IS NOT NULL)`,
      randomUUID(),
      name,
    );
  }

  /** False when the job has moved on to another run, or was halted already. */
  halt(runId: string, reason: string): boolean {
    return this.run(
      "UPDATE jobs SET halt_reason = ? WHERE run_id = ? AND halt_reason IS NULL",
      reason,
      runId,
    );
  }

  savePositions(name: string, positions: SavedPosition[]): void {
    this.run("UPDATE jobs SET positions = ? WHERE name = ?", JSON.stringify(positions), name);
  }

  remove(name: string): void {
    this.run("DELETE FROM jobs WHERE name = ?", name);
  }

  /** Writes the job and the copy in its history together. */
  private withRevision(name: string, { cause, asked }: Change, write: () => void): void {
    inTransaction(this.store, () => {
      write();
      this.run(
        "INSERT INTO job_revisions SELECT name, revision, ?, ?, spec, ? FROM jobs WHERE name = ?",
        Date.now(),
        cause,
        JSON.stringify(asked),
        name,
      );
      const oldest = this.get(name).revision - KEPT_REVISIONS + 1;
      this.run("DELETE FROM job_revisions WHERE job = ? AND revision < ?", name, oldest);
    });
  }

  private run(sql: string, ...values: (string | number)[]): boolean {
    return this.store.sqlite.prepare(sql).run(...values).changes > 0;
  }
}

const specFrom = (json: string) => JobSpec.parse(JSON.parse(json));

function fromRow(row: JobRow): StoredJob {
  return {
    spec: specFrom(row.spec),
    revision: row.revision,
    runId: row.run_id,
    paused: row.paused === 1,
    haltReason: row.halt_reason,
    positions: JSON.parse(row.positions),
    createdAt: row.created_at,
  };
}
