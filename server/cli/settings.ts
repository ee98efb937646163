import { existsSync, readFileSync } from "node:fs";
import { messageOf, WeirError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import type { KafkaSettings } from "@/server/kafka/types";
import { readDocument } from "./read-document";
import { flagOf, SETTING_KEYS, Settings, variableOf } from "./settings-schema";

const SETTINGS_FILE = "weir.yaml";
export const DEFAULT_PORT = 3000;

/** From flags, then `WEIR_*` variables, then the settings file. An unknown key is an error. */
export async function loadSettings(
  flags: Record<string, unknown>,
  env: Record<string, string | undefined>,
  file = existsSync(SETTINGS_FILE) ? SETTINGS_FILE : undefined,
): Promise<Settings> {
  const variables = SETTING_KEYS.map(variableOf);
  const unknown = Object.keys(env).find(
    (name) => name.startsWith("WEIR_") && !variables.includes(name),
  );
  if (unknown) {
    throw new WeirError(
      "invalid",
      `${unknown} is not a setting. Unset it, or use one of ${variables.join(", ")}.`,
    );
  }

  const settings = parseInput(
    Settings,
    (file && (await readDocument(file))) ?? {},
    file ?? SETTINGS_FILE,
  );
  for (const key of SETTING_KEYS) {
    const flag = flags[flagOf(key)];
    const value = flag ?? (env[variableOf(key)] || undefined);
    const source = flag === undefined ? variableOf(key) : `--${flagOf(key)}`;
    if (value !== undefined)
      Object.assign(settings, { [key]: parseInput(Settings.shape[key], value, source) });
  }
  return settings;
}

export const consoleUrlOf = (settings: Settings) =>
  settings.console ?? `http://127.0.0.1:${settings.port ?? DEFAULT_PORT}`;

export function kafkaSettingsOf(settings: Settings): KafkaSettings {
  const {
    kafkaBrokers: brokers,
    kafkaUsername: username,
    kafkaPassword: password,
    kafkaCaFile,
  } = settings;
  if (!brokers) {
    throw new WeirError(
      "invalid",
      "No Kafka is configured. Set WEIR_KAFKA_BROKERS, such as localhost:9092, or run `weir demo` to start one.",
    );
  }
  if ((username === undefined) !== (password === undefined)) {
    throw new WeirError(
      "invalid",
      "Kafka's login needs both WEIR_KAFKA_USERNAME and WEIR_KAFKA_PASSWORD. Set both or neither.",
    );
  }
  return {
    brokers,
    tls: kafkaCaFile ? { ca: readAuthority(kafkaCaFile) } : settings.kafkaTls ? {} : undefined,
    sasl:
      username && password
        ? { mechanism: settings.kafkaSaslMechanism, username, password }
        : undefined,
  };
}

function readAuthority(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new WeirError(
      "invalid",
      `WEIR_KAFKA_CA_FILE cannot be read (${messageOf(error)}). Check the path.`,
    );
  }
}
