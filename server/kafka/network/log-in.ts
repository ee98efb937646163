import { createRequire } from "node:module";
import type { AuthenticationProviderArgs, Authenticator } from "kafkajs";
import { isWeirError, WeirError } from "@/lib/errors";
import { Code } from "@/server/kafka/errors";
import { SaslAuthenticate, SaslHandshake } from "@/server/kafka/protocol/cluster-requests";
import type { KafkaSettings } from "@/server/kafka/types";
import { formatAddress } from "./address";
import type { Channel } from "./channel";

type Login = NonNullable<KafkaSettings["sasl"]>;
type Mechanism = (login: Login) => (
  transport: Pick<AuthenticationProviderArgs, "host" | "port" | "saslAuthenticate"> & {
    logger: typeof SILENT;
  },
) => Authenticator;

const MODULES = { plain: "plain", "scram-sha-256": "scram256", "scram-sha-512": "scram512" };
const SILENT = { debug() {}, error() {} };
const STEP_TIMEOUT_MS = 10_000;
const UNSUPPORTED_MECHANISM = 33;

/** Runs kafkajs's SASL mechanism over the channel. Returns how long the login lasts, in ms. */
export async function logIn(channel: Channel, login: Login): Promise<number> {
  const where = formatAddress(channel.address);
  await agreeOnMechanism(channel, login.mechanism.toUpperCase());

  let lifetimeMs = 0;
  let outage: WeirError | undefined;
  const saslAuthenticate: AuthenticationProviderArgs["saslAuthenticate"] = async (step) => {
    // The mechanisms put a length before each token, and expect one.
    const token = (await step.request.encode()).subarray(4);
    const reply = await channel
      .send(SaslAuthenticate, { token }, STEP_TIMEOUT_MS)
      .catch((error) => {
        if (isWeirError(error)) outage = error;
        throw error;
      });
    if (reply.error !== Code.none) throw new Error(`error ${reply.error}`);
    lifetimeMs = reply.sessionLifetimeMs;
    const length = Buffer.alloc(4);
    length.writeInt32BE(reply.token.length);
    return step.response?.parse(await step.response.decode(Buffer.concat([length, reply.token])));
  };

  const mechanism: Mechanism = createRequire(import.meta.url)(
    `kafkajs/src/broker/saslAuthenticator/${MODULES[login.mechanism]}.js`,
  );
  try {
    await mechanism(login)({ ...channel.address, logger: SILENT, saslAuthenticate }).authenticate();
  } catch {
    // The mechanisms report a lost connection as a failed login too.
    if (outage) throw outage;
    throw new WeirError(
      "refused",
      `Kafka at ${where} refused the login of "${login.username}". Check the user name and password.`,
    );
  }
  return lifetimeMs > 0 ? lifetimeMs : Number.POSITIVE_INFINITY;
}

async function agreeOnMechanism(channel: Channel, mechanism: string): Promise<void> {
  const { error, mechanisms } = await channel.send(SaslHandshake, { mechanism }, STEP_TIMEOUT_MS);
  if (error === Code.none) return;
  const where = formatAddress(channel.address);
  throw new WeirError(
    "refused",
    error === UNSUPPORTED_MECHANISM
      ? `Kafka at ${where} does not offer SASL ${mechanism}. Use ${mechanisms.join(" or ")}.`
      : `Kafka at ${where} takes no SASL login. Remove the login, or use the broker's SASL port.`,
  );
}
