import type { Invocation } from "./command";
import { flagOf, SETTING_KEYS, Settings } from "./settings-schema";

interface Command {
  usage: string;
  summary: string;
  operands: { least: number; most: number };
  flags: Record<string, { type: "string" | "boolean" }>;
  /** Loaded only when called, so that `weir run` does not pay for the console. */
  load(): Promise<(invocation: Invocation) => Promise<void>>;
}

const NO_OPERANDS = { least: 0, most: 0 };

export const COMMANDS: Record<string, Command> = {
  demo: {
    usage: "weir demo [--database cratedb|postgres] [--empty]",
    summary: "Start a local Kafka, a database and the console",
    operands: NO_OPERANDS,
    flags: { database: { type: "string" }, empty: { type: "boolean" } },
    load: async () => (await import("./demo")).demo,
  },
  serve: {
    usage: "weir serve",
    summary: "Start the console on your own Kafka and database",
    operands: NO_OPERANDS,
    flags: {},
    load: async () => (await import("./serve")).serve,
  },
  worker: {
    usage: "weir worker [--console URL]",
    summary: "Join a console as one more worker; needs WEIR_WORKER_TOKEN",
    operands: NO_OPERANDS,
    flags: {},
    load: async () => (await import("./worker")).worker,
  },
  run: {
    usage: "weir run JOB.json [--to-end] [--adopt-positions] [--accept-loss]",
    summary: "Run one job without a console; --to-end stops at the offsets seen at the start",
    operands: { least: 1, most: 1 },
    flags: {
      "to-end": { type: "boolean" },
      "adopt-positions": { type: "boolean" },
      "accept-loss": { type: "boolean" },
    },
    load: async () => (await import("./run")).run,
  },
  apply: {
    usage: "weir apply FILE... [--dry-run] [--if-revision N] [--console URL]",
    summary: "Show the difference, then make a console's jobs match the files",
    operands: { least: 1, most: Infinity },
    flags: { "dry-run": { type: "boolean" }, "if-revision": { type: "string" } },
    load: async () => (await import("./apply")).apply,
  },
  schema: {
    usage: "weir schema",
    summary: "Print the JSON Schema of a job file, for editors",
    operands: NO_OPERANDS,
    flags: {},
    load: async () => (await import("./schema")).schema,
  },
};

export function helpText(): string {
  const commands = Object.values(COMMANDS).map(
    ({ usage, summary }) => `  ${usage}\n      ${summary}`,
  );
  const settings = SETTING_KEYS.map(
    (key) => `  --${flagOf(key).padEnd(22)}${Settings.shape[key].description}`,
  );
  return [
    "Weir takes a Kafka topic to a CrateDB table and a live chart.",
    `Commands:\n${commands.join("\n")}`,
    `Settings, each a flag (--data-dir), a variable (WEIR_DATA_DIR) or a key in weir.yaml (dataDir):\n${settings.join("\n")}`,
    "--config FILE names another settings file.",
  ].join("\n\n");
}
