import { WeirError } from "@/lib/errors";
import type { JobContext } from "@/server/jobs/job-context";
import type { Store } from "@/server/store/store";

/** State that a console keeps in memory for each of its jobs, made on first use. */
export function perJob<State>(create: () => State) {
  const consoles = new WeakMap<Store, Map<string, State>>();
  return ({ sqliteStore, store }: JobContext, name: string): State => {
    store.get(name);
    const states = consoles.get(sqliteStore) ?? new Map<string, State>();
    const state = states.get(name) ?? create();
    consoles.set(sqliteStore, states.set(name, state));
    return state;
  };
}

/** For work that must not overlap with itself on one job. */
export class Claim {
  private isTaken = false;
  private timesTaken = 0;

  constructor(private readonly refusal: string) {}

  refuseIfTaken(): void {
    if (this.isTaken) throw new WeirError("conflict", this.refusal);
  }

  async *during<T, Result>(work: AsyncGenerator<T, Result>): AsyncGenerator<T, Result> {
    this.take();
    try {
      return yield* work;
    } finally {
      this.release();
    }
  }

  take(): void {
    this.refuseIfTaken();
    this.isTaken = true;
    this.timesTaken++;
  }

  /** Refuses if it is taken, and returns a test of whether it has been since. */
  watch(): () => boolean {
    this.refuseIfTaken();
    const { timesTaken } = this;
    return () => this.timesTaken !== timesTaken;
  }

  release(): void {
    this.isTaken = false;
  }
}
