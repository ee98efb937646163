import { defineApi } from "./api";
import {
  array,
  arrayOf,
  bytes,
  int8,
  int16,
  int32,
  int64,
  nullableString,
  string,
  uuid,
} from "./codec";

export const READ_UNCOMMITTED = 0;
export const READ_COMMITTED = 1;

/** Names topics by id, so a re-created topic is an error instead of a silent switch. */
export const Fetch = defineApi({
  name: "Fetch",
  key: 1,
  version: 13,
  flexible: true,
  request: {
    replicaId: int32,
    maxWaitMs: int32,
    minBytes: int32,
    maxBytes: int32,
    isolation: int8,
    sessionId: int32,
    sessionEpoch: int32,
    topics: arrayOf({
      topicId: uuid,
      partitions: arrayOf({
        partition: int32,
        leaderEpoch: int32,
        offset: int64,
        lastFetchedEpoch: int32,
        logStartOffset: int64,
        maxBytes: int32,
      }),
    }),
    forgottenTopics: arrayOf({ topicId: uuid, partitions: array(int32) }),
    rack: string,
  },
  reply: {
    throttleMs: int32,
    error: int16,
    sessionId: int32,
    topics: arrayOf({
      topicId: uuid,
      partitions: arrayOf({
        partition: int32,
        error: int16,
        end: int64,
        stableEnd: int64,
        earliest: int64,
        aborted: arrayOf({ producerId: int64, firstOffset: int64 }),
        preferredReplica: int32,
        batches: bytes,
      }),
    }),
  },
});

export const ListOffsets = defineApi({
  name: "ListOffsets",
  key: 2,
  version: 2,
  request: {
    replicaId: int32,
    isolation: int8,
    topics: arrayOf({ topic: string, partitions: arrayOf({ partition: int32, timestamp: int64 }) }),
  },
  reply: {
    throttleMs: int32,
    topics: arrayOf({
      topic: string,
      partitions: arrayOf({ partition: int32, error: int16, timestamp: int64, offset: int64 }),
    }),
  },
});

export const Produce = defineApi({
  name: "Produce",
  key: 0,
  version: 7,
  request: {
    transactionalId: nullableString,
    acks: int16,
    timeoutMs: int32,
    topics: arrayOf({ topic: string, partitions: arrayOf({ partition: int32, batch: bytes }) }),
  },
  reply: {
    topics: arrayOf({
      topic: string,
      partitions: arrayOf({
        partition: int32,
        error: int16,
        baseOffset: int64,
        appendTime: int64,
        earliest: int64,
      }),
    }),
    throttleMs: int32,
  },
});
