import { type Logger, pino } from "pino";

export type { Logger };

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** JSON lines, to standard error unless a file is named. */
export function createLogger(level: LogLevel, file?: string): Logger {
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Drivers hang connection settings and row values on their errors, so only the text is kept.
      serializers: { err: describeError },
    },
    pino.destination({ dest: file ?? 2, mkdir: true, sync: true }),
  );
}

function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const cause = error.cause === undefined ? undefined : describeError(error.cause);
  return { message: error.message, stack: error.stack, cause };
}
