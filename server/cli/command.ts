import type { Settings } from "./settings-schema";

export interface Invocation {
  settings: Settings;
  flags: Record<string, string | boolean | undefined>;
  operands: string[];
  /** Aborts on the first SIGINT or SIGTERM; the command then drains and returns. */
  signal: AbortSignal;
}

export const say = (line: string) => process.stdout.write(`${line}\n`);

/** Ctrl-C reaches this process from the terminal and again from npm, so a quick repeat is one press. */
const REPEAT_WINDOW_MS = 1000;

/** The first signal asks to drain, and a later one ends the process. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstAt = Infinity;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      if (performance.now() - firstAt > REPEAT_WINDOW_MS) process.exit(130);
      firstAt = Math.min(firstAt, performance.now());
      stop.abort();
    });
  }
  return stop.signal;
}
