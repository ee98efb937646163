import { WeirError } from "@/lib/errors";
import { Code, KafkaError } from "@/server/kafka/errors";
import type { KafkaSettings } from "@/server/kafka/types";
import { type Address, formatAddress } from "./address";

/** How far a socket got. Kafka hangs up without a word, so this is the only clue to why. */
export type Stage = "dialling" | "securing" | "greeting" | "greeted" | "working";

export interface SocketFailure {
  stage: Stage;
  /** Node's error code, or one of ours: `TIMEOUT`, `CLOSED`, `TLS_ALERT` and `NOT_KAFKA`. */
  code: string;
  cause?: unknown;
}

const REASONS: Record<string, string> = {
  ECONNREFUSED: "connection refused",
  ENOTFOUND: "unknown host",
  EAI_AGAIN: "unknown host",
  EHOSTUNREACH: "no route to the host",
  ENETUNREACH: "no route to the host",
  TIMEOUT: "no answer",
};

export function explainFailure(
  address: Address,
  settings: KafkaSettings,
  { stage, code, cause }: SocketFailure,
): WeirError {
  const where = formatAddress(address);
  const unavailable = (message: string) => new WeirError("unavailable", message, { cause });

  if (stage === "dialling") return unavailable(unreachable(address, REASONS[code] ?? code));
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new WeirError(
      "refused",
      `The TLS certificate check with Kafka at ${where} failed (${code}). ` +
        "Give Weir the CA that signed the broker's certificate, and use a host name that it lists.",
      { cause },
    );
  }
  if (code === "TIMEOUT") {
    return unavailable(
      `Kafka at ${where} did not answer in time. Check that it is a running Kafka broker.`,
    );
  }
  if (stage === "securing") {
    return unavailable(
      `Kafka at ${where} did not complete the TLS handshake. ` +
        "If that listener is not encrypted, turn TLS off.",
    );
  }
  if (code === "TLS_ALERT") {
    return unavailable(`Kafka at ${where} expects TLS. Turn TLS on for this connection.`);
  }
  if (code === "NOT_KAFKA") {
    return unavailable(`The server at ${where} does not speak Kafka's protocol. Check the port.`);
  }
  if (stage === "greeting") {
    const advice = settings.tls ? "" : ", and whether it expects TLS";
    return unavailable(
      `The server at ${where} hung up at once. Check that it is a running Kafka broker${advice}.`,
    );
  }
  if (stage === "greeted" && !settings.sasl) {
    return unavailable(
      `Kafka at ${where} hung up on the first request. ` +
        "If it requires a SASL login, give Weir the mechanism, user name and password.",
    );
  }
  return new KafkaError(
    Code.connectionLost,
    "unavailable",
    `The connection to Kafka at ${where} was lost. Check that the broker is running.`,
    { cause },
  );
}

function unreachable(address: Address, reason: string): string {
  const where = formatAddress(address);
  if (address.advertisedBy === undefined) {
    return `Cannot reach Kafka at ${where} (${reason}). Check the address, and that the broker is running.`;
  }
  return (
    `Kafka broker ${address.advertisedBy} advertises ${where}, which Weir cannot reach (${reason}). ` +
    "Check that the broker is running, and its advertised.listeners setting."
  );
}
