import { z } from "zod";
import { LOG_LEVELS } from "@/server/logger";

const BROKER = /^(\[[\da-f:]+\]|[\w.-]+):\d{1,5}$/i;

/** As people paste them: with commas or spaces between, and perhaps `PLAINTEXT://` before. */
const Brokers = z
  .union([
    z.string().transform((text) => text.split(/[\s,;]+/).filter(Boolean)),
    z.array(z.string()),
  ])
  .transform((brokers) => brokers.map((broker) => broker.replace(/^(plaintext|kafka):\/\//i, "")))
  .refine(
    (brokers) => brokers.length > 0 && brokers.every((broker) => BROKER.test(broker)),
    "Write brokers as host:port, separated by commas",
  );

const DatabaseUrl = z
  .string()
  .refine(
    (text) => /^postgres(ql)?:\/\//.test(text) && URL.canParse(text) && !text.includes("#"),
    "Write it as postgres://user:password@host:5432/database, for CrateDB too, and percent-encode @ / # ? % in the password",
  );

const ConsoleUrl = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^@?#]+$/i.test(text) && URL.canParse(text),
    "Write it as http://host:port or https://host, with no login",
  )
  .transform((text) => text.replace(/\/+$/, ""));

export const WorkerToken = z
  .string()
  .trim()
  .regex(
    /^[!-~]{16,500}$/,
    "Use 16 or more letters, digits or signs, such as from `openssl rand -hex 32`",
  );

const Text = z.union([z.string(), z.number().transform(String)]);
const Switch = z.union([z.boolean(), z.stringbool()], { error: "Use true or false" });
const whole = (least: number, most: number) =>
  z.coerce.number({ error: "Use a whole number" }).int().min(least).max(most);

/** `dataDir` is the flag `--data-dir`, the variable `WEIR_DATA_DIR` and a key of `weir.yaml`. */
export const Settings = z.strictObject({
  kafkaBrokers: Brokers.optional().describe("Kafka's brokers, as host:port,host:port"),
  kafkaTls: Switch.default(false).describe("true to reach Kafka over TLS"),
  kafkaCaFile: z
    .string()
    .optional()
    .describe("PEM file of Kafka's certificate authority; implies TLS"),
  kafkaSaslMechanism: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["plain", "scram-sha-256", "scram-sha-512"]))
    .default("plain")
    .describe("plain (default), scram-sha-256 or scram-sha-512"),
  kafkaUsername: Text.optional().describe("Kafka's SASL user"),
  kafkaPassword: Text.optional().describe("Kafka's SASL password"),
  databaseUrl: DatabaseUrl.optional().describe(
    "CrateDB or PostgreSQL, as postgres://user:password@host:port/database",
  ),
  dataDir: z
    .string()
    .optional()
    .describe("The console's folder (default .weir, or .weir/demo for the demo)"),
  host: z
    .string()
    .default("127.0.0.1")
    .describe(
      "The address to listen on (default 127.0.0.1); other machines reach only the workers' routes",
    ),
  port: whole(0, 65_535)
    .optional()
    .describe("The console's port (default 3000, or the next free one)"),
  workers: whole(0, 64).default(1).describe("Worker processes that the console starts (default 1)"),
  workerToken: WorkerToken.optional().describe(
    "Lets a worker join (default: the file worker-token in the console's folder)",
  ),
  console: ConsoleUrl.optional().describe(
    "The console for worker and apply (default http://127.0.0.1:3000)",
  ),
  logLevel: z
    .enum(LOG_LEVELS)
    .default("info")
    .describe("debug, info (default), warn, error or silent"),
});
export type Settings = z.output<typeof Settings>;

export const SETTING_KEYS = Object.keys(Settings.shape) as (keyof Settings)[];

export const flagOf = (key: string) => key.replace(/[A-Z]/g, "-$&").toLowerCase();
export const variableOf = (key: string) => `WEIR_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
