import type { Finding, VerifyCounts } from "@/lib/schemas/audit";

/** A record counts as the worst of what its rows are, and these run from best to worst. */
const VERDICTS = ["replaced", "matches", "undecided", "different", "missing"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const worseOf = (a: Verdict, b: Verdict) =>
  VERDICTS.indexOf(a) > VERDICTS.indexOf(b) ? a : b;

/** What a verification has counted, and the findings that its caller has yet to be sent. */
export class Tally {
  readonly counts: VerifyCounts = {
    records: 0,
    matches: 0,
    replaced: 0,
    deadLetters: 0,
    skipped: 0,
    missing: 0,
    different: 0,
    undecided: 0,
    unexplainedRows: 0,
    compactedRows: 0,
  };
  private readonly unsent: Finding[] = [];

  constructor(private findingsLeft: number) {}

  count(verdict: Verdict | "deadLetters" | "skipped"): void {
    this.counts.records++;
    this.counts[verdict]++;
  }

  report(finding: Omit<Finding, "type">): void {
    if (this.findingsLeft-- > 0) this.unsent.push({ type: "finding", ...finding });
  }

  takeFindings(): Finding[] {
    return this.unsent.splice(0);
  }
}

/** Counts a record once the last of its rows has a verdict. */
export class RecordVerdict {
  private worst: Verdict = "replaced";

  constructor(
    private readonly tally: Tally,
    private openRows: number,
  ) {}

  add(verdict: Verdict): void {
    this.worst = worseOf(this.worst, verdict);
    if (--this.openRows === 0) this.tally.count(this.worst);
  }
}
