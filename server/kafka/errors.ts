import { type ErrorKind, isWeirError, messageOf, WeirError } from "@/lib/errors";
import type { TopicPartition } from "./types";

/** The error codes of Kafka's protocol that the client acts on. */
export const Code = {
  none: 0,
  offsetOutOfRange: 1,
  unknownTopicOrPartition: 3,
  leaderNotAvailable: 5,
  requestTimedOut: 7,
  connectionLost: 13,
  tooFewReplicasAfterAppend: 20,
  illegalGeneration: 22,
  inconsistentGroupProtocol: 23,
  unknownMember: 25,
  rebalanceInProgress: 27,
  topicDenied: 29,
  topicExists: 36,
  outOfOrderSequence: 45,
  invalidTransactionState: 48,
  operationNotAttempted: 55,
  unknownProducerId: 59,
  groupNotFound: 69,
  memberIdRequired: 79,
  producerFenced: 90,
} as const;

/** A WeirError that remembers the protocol's error code. */
export class KafkaError extends WeirError {
  constructor(
    readonly code: number,
    kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(kind, message, options);
  }
}

const LEADER_MOVING = [5, 6, 9, 41, 56, 74, 75, 78, 100, 103];
const COORDINATOR_MOVING = [14, 15, 16];
const TRANSACTION_PENDING = [51, 88];
const TOO_FEW_REPLICAS = [19, 20];
const MEMBER_REPLACED = [22, 25, 27];
const PRODUCER_REPLACED = [47, 49, 90];

/** `%` stands for the subject, such as `topic "sensors"`. */
const EXPLANATIONS: [codes: number[], kind: ErrorKind, message: string][] = [
  [[1], "invalid", "The offset lies outside %. Choose one that the partition holds."],
  [[2, 87], "invalid", "Kafka rejected a record for %. A compacted topic needs a key on each."],
  [[3], "not-found", "Kafka has no %. Check the name, or create it."],
  [LEADER_MOVING, "unavailable", "No broker leads % just now. Check that the brokers are up."],
  [[7, 89], "unavailable", "Kafka was too busy to finish a request for %. Try again shortly."],
  [[10, 18], "too-large", "A record is too large for %. Raise the topic's max.message.bytes."],
  [[12, 28], "too-large", "The position's metadata for % is longer than the broker allows."],
  [COORDINATOR_MOVING, "unavailable", "No broker coordinates % just now. Try again shortly."],
  [[17, 24], "invalid", "Kafka does not allow %. Choose another name."],
  [TOO_FEW_REPLICAS, "unavailable", "Too few replicas of % are in sync. Check the brokers."],
  [MEMBER_REPLACED, "unavailable", "The members of % have changed, so this one must rejoin."],
  [[23], "conflict", "Another application is consuming in %. Stop it, or use another group."],
  [[26], "invalid", "The session timeout for % is outside the range that the broker allows."],
  [[29, 30, 31, 53], "refused", "Kafka denies this login access to %. Grant it in the ACLs."],
  [[32], "invalid", "A record's timestamp is outside the range that % accepts."],
  [[36], "conflict", "Kafka already has a %. Use it, or choose another name."],
  [[37, 38, 39, 40, 42, 44], "invalid", "Kafka rejected the request for %."],
  [[45, 59], "unavailable", "Kafka lost track of the writes to %. Try again."],
  [PRODUCER_REPLACED, "unavailable", "A newer producer has replaced the one writing to %."],
  [TRANSACTION_PENDING, "unavailable", "A transaction on % is still open. Try again shortly."],
  [[68], "conflict", "There are still members in %. Stop them first."],
  [[73], "refused", "Kafka may not delete %. Set delete.topic.enable on the brokers."],
  [[76], "invalid", "The broker does not support the compression used for %."],
  [[81], "conflict", "There is no room for another member in %. Raise group.max.size."],
];

/** `detail` is the broker's own explanation, where the reply has one. */
export function errorFor(code: number, subject: string, detail?: string | null): KafkaError {
  const [, kind, template] = EXPLANATIONS.find(([codes]) => codes.includes(code)) ?? [
    [],
    "unavailable",
    `Kafka answered a request for % with error ${code}. The broker's log has the cause.`,
  ];
  const message =
    detail && kind === "invalid"
      ? `Kafka rejected the request for ${subject}: ${detail.replace(/\.?\s*$/, ".")}`
      : template.replace("%", () => subject);
  return new KafkaError(code, kind, message);
}

export function check(code: number, subject: string, detail?: string | null): void {
  if (code !== Code.none) throw errorFor(code, subject, detail);
}

export const theTopic = (name: string) => `topic "${name}"`;
export const theGroup = (name: string) => `consumer group "${name}"`;
export const thePartition = ({ topic, partition }: TopicPartition) =>
  `partition ${partition} of ${theTopic(topic)}`;

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof KafkaError && codes.includes(error.code);
}

const TRANSIENT = [
  Code.connectionLost,
  ...LEADER_MOVING,
  ...COORDINATOR_MOVING,
  ...TRANSACTION_PENDING,
  ...TOO_FEW_REPLICAS,
];

/** Whether the same request is likely to work within moments. */
export function isTransient(error: unknown): boolean {
  return hasCode(error, ...TRANSIENT);
}

/** Whether the caller's partitions may now be another's: it must rejoin, not try again. */
export function isMembershipLost(error: unknown): boolean {
  return hasCode(error, ...MEMBER_REPLACED, ...PRODUCER_REPLACED);
}

/**
 * For a partition that the metadata has just listed. A broker that calls it unknown is only
 * behind; if the topic is really gone, the next metadata says so.
 */
export function leaderError(code: number, at: TopicPartition): KafkaError {
  const isBehind = code === Code.unknownTopicOrPartition;
  return errorFor(isBehind ? Code.leaderNotAvailable : code, thePartition(at));
}

/** Tells a topic's errors from a group's or a transaction's, in replies that mix them. */
export function isAboutTopic(code: number): boolean {
  return code === Code.unknownTopicOrPartition || code === Code.topicDenied;
}

export function asWeirError(error: unknown): WeirError {
  if (isWeirError(error)) return error;
  return new WeirError("internal", `The Kafka client failed: ${messageOf(error)}`, {
    cause: error,
  });
}

/** Unwraps a result that may be a failure. */
export function orThrow<T>(result: T): Exclude<T, WeirError> {
  if (isWeirError(result)) throw result;
  return result as Exclude<T, WeirError>;
}

export function closedError(): WeirError {
  return new WeirError("unavailable", "Weir has closed this connection to Kafka.");
}
