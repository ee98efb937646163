import type { Invocation } from "./command";
import { flagOf, SETTING_KEYS, Settings } from "./settings-schema";

interface Command {
  usage: string;
  summary: string;
  operands: number;
  flags: Record<string, { type: "string" | "boolean" }>;
  /** Loaded only when called, so that `weir run` does not pay for the console. */
  load(): Promise<(invocation: Invocation) => Promise<void>>;
}

export const COMMANDS: Record<string, Command> = {
  demo: {
    usage: "weir demo [--database cratedb|postgres] [--empty]",
    summary: "Start a local Kafka, a database and the console",
    operands: 0,
    flags: { database: { type: "string" }, empty: { type: "boolean" } },
    load: async () => (await import("./demo")).demo,
  },
  serve: {
    usage: "weir serve",
    summary: "Start the console on your own Kafka and database",
    operands: 0,
    flags: {},
    load: async () => (await import("./serve")).serve,
  },
  run: {
    usage: "weir run JOB.json [--to-end] [--adopt-positions]",
    summary: "Run one job without a console; --to-end stops at the offsets seen at the start",
    operands: 1,
    flags: { "to-end": { type: "boolean" }, "adopt-positions": { type: "boolean" } },
    load: async () => (await import("./run")).run,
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
