export interface KafkaSettings {
  /** Each as `host:port`. */
  brokers: string[];
  /** Present when the connection uses TLS; `ca` is PEM text. */
  tls?: { ca?: string };
  sasl?: {
    mechanism: "plain" | "scram-sha-256" | "scram-sha-512";
    username: string;
    password: string;
  };
}

export interface TopicPartition {
  topic: string;
  partition: number;
}

/** Offsets are numbers here, exact below 2^53, and strings in the API. */
export interface PartitionOffset extends TopicPartition {
  offset: number;
}

/** A group's position: the next offset to read, and what the committer noted beside it. */
export interface CommittedOffset extends PartitionOffset {
  metadata: string;
}

/** Names may repeat, so headers are a list. */
export interface RecordHeader {
  name: string;
  value: Buffer | null;
}

/** Its bytes are views of the fetched batch, made on access. */
export interface KafkaRecord {
  readonly offset: number;
  readonly timestamp: number;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers: RecordHeader[];
}

export interface NewRecord {
  topic: string;
  /** By murmur2 of the key when left out, or spread evenly when there is no key. */
  partition?: number;
  key: Buffer | null;
  value: Buffer | null;
  headers?: RecordHeader[];
  timestamp?: number;
}

export interface PartitionInfo {
  partition: number;
  /** Null while the partition is offline. */
  leader: number | null;
  leaderEpoch: number;
  replicas: number[];
  inSync: number[];
}

export interface TopicInfo {
  name: string;
  /** Changes when the topic is deleted and created again. */
  id: string;
  internal: boolean;
  /** In order, so a partition's number is its index. */
  partitions: PartitionInfo[];
}

/** What a group's coordinator checks before it accepts a commit. */
export interface MemberIdentity {
  group: string;
  memberId: string;
  generation: number;
}
