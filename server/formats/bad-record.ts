/** Thrown for a record that cannot become rows. Like `Misfit`, it has no stack trace to pay for. */
export class BadRecord {
  constructor(
    readonly reason: string,
    readonly field: string | null = null,
    /** The reason without this record's particulars, by which dead letters are grouped. */
    readonly problem: string = withoutParticulars(reason),
  ) {}
}

/** For a reason that someone else worded: its first clause, less quoted text and numbers. */
export function withoutParticulars(reason: string): string {
  return reason
    .replace(/"(?:[^"\\]|\\.)*"|'[^']*'|[{[].*[}\]]/gs, "…")
    .replace(/(?<![\w`])-?\d[\d.eE+-]*/g, "N")
    .slice(0, 160);
}
