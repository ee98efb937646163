import { kindOf, WeirError } from "@/lib/errors";
import {
  Code,
  check,
  errorFor,
  isMembershipLost,
  KafkaError,
  theGroup,
  thePartition,
  theTopic,
} from "./errors";
import { type Address, formatAddress, parseAddress } from "./network/address";
import { type Connection, Dialer, Pool } from "./network/connection";
import type { Api, ReplyOf } from "./protocol/api";
import { FindCoordinator, Metadata } from "./protocol/cluster-requests";
import { retry } from "./retry";
import type { KafkaSettings, TopicInfo } from "./types";

export interface ClusterView {
  brokers: Address[];
  controller: Address | undefined;
  /** Each topic asked for, or why it cannot be described. */
  topics: Map<string, TopicInfo | KafkaError>;
}

/** Whose coordinator to ask. */
export type Coordinated = { group: string } | { transactionalId: string };

/** One Kafka cluster: where its brokers and coordinators are, and the connections to them. */
export class Cluster {
  /** For requests that are answered promptly. */
  readonly shared: Pool;
  private readonly dialer: Dialer;
  private readonly seeds: Address[];
  private readonly brokers = new Map<number, Address>();
  private readonly coordinators = new Map<string, Address>();
  private lastAnswered: Address | undefined;

  constructor(settings: KafkaSettings, options: { clientId: string }) {
    if (settings.brokers.length === 0) {
      throw new WeirError("invalid", "No Kafka broker is set. Give at least one as host:port.");
    }
    this.seeds = settings.brokers.map(parseAddress);
    this.dialer = new Dialer(settings, options.clientId);
    this.shared = new Pool(this.dialer);
  }

  get isClosed(): boolean {
    return this.dialer.isClosed;
  }

  /** Connections of the caller's own, for requests that wait. They close with the cluster. */
  newPool(): Pool {
    return new Pool(this.dialer);
  }

  /** Asks for the named topics, or for all. Never cached, and never creates a topic. */
  async look(names?: string[]): Promise<ClusterView> {
    const reply = await retry(() =>
      this.askAnyBroker(Metadata, {
        topics: names ? [...new Set(names)].map((name) => ({ id: "", name })) : null,
        createMissingTopics: false,
        includeClusterRights: false,
        includeTopicRights: false,
      }),
    );
    const brokers = reply.brokers.map((broker) => this.remember(broker));
    return {
      brokers,
      controller: this.brokers.get(reply.controllerId) ?? brokers[0],
      topics: new Map(reply.topics.map((topic) => [topic.name, toTopicInfo(topic)])),
    };
  }

  /** Where the partition's leader is, by a description that `look` gave. */
  leaderOf(topic: TopicInfo, partition: number): Address | KafkaError {
    const subject = thePartition({ topic: topic.name, partition });
    const info = topic.partitions[partition];
    if (!info) {
      const last = topic.partitions.length - 1;
      const message = `Kafka has no ${subject}. Its partitions run from 0 to ${last}.`;
      return new KafkaError(Code.unknownTopicOrPartition, "not-found", message);
    }
    return this.brokers.get(info.leader ?? -1) ?? errorFor(Code.leaderNotAvailable, subject);
  }

  /** Tries each known address in turn, starting with the one that answered last. */
  async askAnyBroker<Request, Reply>(api: Api<Request, Reply>, request: Request): Promise<Reply> {
    const addresses = [...this.seeds, ...this.brokers.values()];
    if (this.lastAnswered) addresses.unshift(this.lastAnswered);
    let firstFailure: unknown;
    for (const connection of new Set(addresses.map((address) => this.shared.to(address)))) {
      try {
        const reply = await connection.send(api, request);
        this.lastAnswered = connection.address;
        return reply;
      } catch (error) {
        if (kindOf(error) !== "unavailable") throw error;
        firstFailure ??= error;
      }
    }
    throw firstFailure;
  }

  /** Runs `call` against the coordinator, and again while it throws something transient. */
  withCoordinator<T>(
    of: Coordinated,
    call: (coordinator: Connection) => Promise<T>,
    pool = this.shared,
  ): Promise<T> {
    const key = subjectOf(of);
    return retry(async () => {
      const address = this.coordinators.get(key) ?? (await this.findCoordinator(of));
      this.coordinators.set(key, address);
      try {
        return await call(pool.to(address));
      } catch (error) {
        const mayHaveMoved = kindOf(error) === "unavailable" && !isMembershipLost(error);
        if (mayHaveMoved) this.coordinators.delete(key);
        throw error;
      }
    });
  }

  /** Fails whatever is in flight, including readers' and members' requests. */
  close(): void {
    this.dialer.close();
  }

  private async findCoordinator(of: Coordinated): Promise<Address> {
    const reply = await this.askAnyBroker(
      FindCoordinator,
      "group" in of ? { key: of.group, keyType: 0 } : { key: of.transactionalId, keyType: 1 },
    );
    check(reply.error, subjectOf(of));
    return this.remember(reply);
  }

  private remember({ nodeId, host, port }: Address & { nodeId: number }): Address {
    const advertised = { host, port, advertisedBy: nodeId };
    const seed = this.seeds.find((one) => formatAddress(one) === formatAddress(advertised));
    this.brokers.set(nodeId, seed ?? advertised);
    return seed ?? advertised;
  }
}

export function subjectOf(of: Coordinated): string {
  return "group" in of ? theGroup(of.group) : `transactional id "${of.transactionalId}"`;
}

/** The topic from a view, or the reason that it is not there. */
export function topicIn(view: ClusterView, name: string): TopicInfo | KafkaError {
  return view.topics.get(name) ?? errorFor(Code.unknownTopicOrPartition, theTopic(name));
}

function toTopicInfo(topic: ReplyOf<typeof Metadata>["topics"][number]): TopicInfo | KafkaError {
  if (topic.error !== Code.none) return errorFor(topic.error, theTopic(topic.name));
  const partitions = topic.partitions
    .map(({ partition, leader, leaderEpoch, replicas, inSync }) => ({
      partition,
      leader: leader < 0 ? null : leader,
      leaderEpoch,
      replicas,
      inSync,
    }))
    .sort((a, b) => a.partition - b.partition);
  return { name: topic.name, id: topic.id, internal: topic.internal, partitions };
}
