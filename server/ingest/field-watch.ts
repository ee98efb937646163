import type { Column, Row } from "@/server/database/table";
import type { Note } from "./destination/table-destination";
import { isOwnColumn } from "./mapping/column-names";

const RUN_ROWS = 20;
/** A large batch is looked at through this many evenly spaced rows. */
const ROWS_PER_BATCH = 200;

interface Presence {
  presentFor: number;
  absentFor: number;
  /** The run that counts as always, and as gone. It grows for a field that comes and goes. */
  run: number;
}

/** Notices when a column that every row of a partition filled stops being filled. */
export class FieldWatch {
  private readonly columns = new Map<string, Presence>();

  /** `flagged` is shared by a worker's tasks, and begins with what was flagged before it started. */
  constructor(
    private readonly flagged: Set<string>,
    private readonly note: Note,
  ) {}

  see(columns: Column[], rows: Row[]): void {
    const stride = Math.ceil(rows.length / ROWS_PER_BATCH);
    for (const [index, { name, generatedFrom }] of columns.entries()) {
      if (generatedFrom || isOwnColumn(name)) continue;
      const presence = this.columns.get(name) ?? { presentFor: 0, absentFor: 0, run: RUN_ROWS };
      this.columns.set(name, presence);
      for (let place = 0; place < rows.length; place += stride) {
        if ((rows[place]?.[index] ?? null) === null) this.absent(name, presence);
        else this.present(name, presence);
      }
    }
  }

  private absent(field: string, presence: Presence): void {
    if (++presence.absentFor !== presence.run || presence.presentFor < presence.run) return;
    if (this.flagged.has(field)) return;
    this.flagged.add(field);
    this.note({
      kind: "field-missing",
      field,
      message: `\`${field}\` was in every row, and is missing from the latest.`,
    });
  }

  private present(field: string, presence: Presence): void {
    if (presence.absentFor > 0) presence.presentFor = 0;
    if (presence.absentFor >= presence.run && this.flagged.has(field)) presence.run *= 10;
    presence.absentFor = 0;
    // Only a new run clears the flag, or a partition that still has the field would do so at once.
    if (++presence.presentFor !== RUN_ROWS || !this.flagged.delete(field)) return;
    this.note({ kind: "field-back", field, message: `\`${field}\` has values again.` });
  }
}
