import { WeirError } from "@/lib/errors";
import { asWeirError, closedError } from "@/server/kafka/errors";
import type { Api } from "@/server/kafka/protocol/api";
import { ApiVersions } from "@/server/kafka/protocol/cluster-requests";
import type { KafkaSettings } from "@/server/kafka/types";
import { type Address, formatAddress } from "./address";
import { Channel } from "./channel";
import { logIn } from "./log-in";

const CONNECT_TIMEOUT_MS = 5000;
const REQUEST_TIMEOUT_MS = 20_000;

/** Opens a cluster's sockets and knows them all, so that closing the cluster leaves none. */
export class Dialer {
  private readonly channels = new Set<Channel>();
  isClosed = false;

  constructor(
    readonly settings: KafkaSettings,
    private readonly clientId: string,
  ) {}

  dial(address: Address): Channel {
    if (this.isClosed) throw closedError();
    const channel: Channel = new Channel(address, this.settings, this.clientId, () =>
      this.channels.delete(channel),
    );
    this.channels.add(channel);
    return channel;
  }

  close(): void {
    this.isClosed = true;
    for (const channel of this.channels) channel.close(closedError());
  }
}

type Versions = Map<number, { oldest: number; newest: number }>;

interface Session {
  channel: Channel;
  /** Resolves once the channel is greeted and logged in. */
  versions: Promise<Versions>;
}

/** A way to one broker that dials on first use, and again after any failure. */
export class Connection {
  private session: Session | undefined;
  private renewAt = Number.POSITIVE_INFINITY;
  /** Channels whose login was about to expire, until their last replies arrive. */
  private readonly retiring = new Set<Channel>();

  constructor(
    private readonly dialer: Dialer,
    readonly address: Address,
  ) {}

  async send<Request, Reply>(
    api: Api<Request, Reply>,
    request: Request,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<Reply> {
    const { channel, versions } = this.open();
    if (!offers(await versions, api)) {
      throw new WeirError(
        "refused",
        `Kafka at ${formatAddress(this.address)} does not offer version ${api.version} of the ` +
          `${api.name} request. Weir needs Kafka 3.1 or newer.`,
      );
    }
    try {
      return await channel.send(api, request, timeoutMs);
    } finally {
      this.closeRetired();
    }
  }

  async supports(api: Api<unknown, unknown>): Promise<boolean> {
    return offers(await this.open().versions, api);
  }

  /** Fails the requests in flight: the only way to cancel one. The next request dials again. */
  hangUp(): void {
    this.session?.channel.close(closedError());
    for (const channel of this.retiring) channel.close(closedError());
  }

  private open(): Session {
    if (this.session?.channel.isOpen) {
      if (performance.now() < this.renewAt) return this.session;
      this.retiring.add(this.session.channel);
    }
    const channel = this.dialer.dial(this.address);
    this.renewAt = Number.POSITIVE_INFINITY;
    this.session = { channel, versions: this.greet(channel) };
    return this.session;
  }

  private async greet(channel: Channel): Promise<Versions> {
    try {
      const { apis } = await channel.send(ApiVersions, {}, CONNECT_TIMEOUT_MS);
      const { sasl } = this.dialer.settings;
      if (sasl) {
        const startedAt = performance.now();
        this.renewAt = startedAt + 0.8 * (await logIn(channel, sasl));
      }
      return new Map(apis.map((api) => [api.key, api]));
    } catch (error) {
      const failure = asWeirError(error);
      channel.close(failure);
      throw failure;
    }
  }

  private closeRetired(): void {
    for (const channel of this.retiring) {
      if (!channel.isIdle) continue;
      channel.close(closedError());
      this.retiring.delete(channel);
    }
  }
}

function offers(versions: Versions, api: { key: number; version: number }): boolean {
  const range = versions.get(api.key);
  return range !== undefined && range.oldest <= api.version && api.version <= range.newest;
}

/** One connection per broker. A request that waits holds up its socket, so it needs its own pool. */
export class Pool {
  private readonly connections = new Map<string, Connection>();

  constructor(private readonly dialer: Dialer) {}

  to(address: Address): Connection {
    const key = formatAddress(address);
    const connection = this.connections.get(key) ?? new Connection(this.dialer, address);
    this.connections.set(key, connection);
    return connection;
  }

  hangUp(): void {
    for (const connection of this.connections.values()) connection.hangUp();
  }
}
