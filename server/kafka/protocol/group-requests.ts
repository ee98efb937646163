import { defineApi } from "./api";
import {
  array,
  arrayOf,
  boolean,
  bytes,
  int16,
  int32,
  int64,
  nullableArray,
  nullableString,
  string,
  struct,
  uuid,
} from "./codec";

export const offsetsToCommit = arrayOf({
  topic: string,
  partitions: arrayOf({ partition: int32, offset: int64, leaderEpoch: int32, metadata: string }),
});

export const errorsByPartition = arrayOf({
  topic: string,
  partitions: arrayOf({ partition: int32, error: int16 }),
});

export const OffsetCommit = defineApi({
  name: "OffsetCommit",
  key: 8,
  version: 6,
  request: { group: string, generation: int32, memberId: string, topics: offsetsToCommit },
  reply: { throttleMs: int32, topics: errorsByPartition },
});

export const OffsetFetch = defineApi({
  name: "OffsetFetch",
  key: 9,
  version: 7,
  flexible: true,
  request: {
    group: string,
    topics: nullableArray(struct({ topic: string, partitions: array(int32) })),
    requireStable: boolean,
  },
  reply: {
    throttleMs: int32,
    topics: arrayOf({
      topic: string,
      partitions: arrayOf({
        partition: int32,
        offset: int64,
        leaderEpoch: int32,
        metadata: string,
        error: int16,
      }),
    }),
    error: int16,
  },
});

export const DescribeGroups = defineApi({
  name: "DescribeGroups",
  key: 15,
  version: 2,
  request: { groups: array(string) },
  reply: {
    throttleMs: int32,
    groups: arrayOf({
      error: int16,
      group: string,
      state: string,
      protocolType: string,
      protocol: string,
      members: arrayOf({
        memberId: string,
        clientId: string,
        host: string,
        subscription: bytes,
        assignment: bytes,
      }),
    }),
  },
});

const assignedPartitions = struct({
  topics: arrayOf({ topicId: uuid, topic: string, partitions: array(int32) }),
});

/** For groups of the newer consumer protocol (KIP-848), which DescribeGroups calls dead. */
export const ConsumerGroupDescribe = defineApi({
  name: "ConsumerGroupDescribe",
  key: 69,
  version: 0,
  flexible: true,
  request: { groups: array(string), includeRights: boolean },
  reply: {
    throttleMs: int32,
    groups: arrayOf({
      error: int16,
      message: nullableString,
      group: string,
      state: string,
      epoch: int32,
      assignmentEpoch: int32,
      assignor: string,
      members: arrayOf({
        memberId: string,
        instanceId: nullableString,
        rack: nullableString,
        epoch: int32,
        clientId: string,
        host: string,
        topics: array(string),
        topicPattern: nullableString,
        assignment: assignedPartitions,
        targetAssignment: assignedPartitions,
      }),
      rights: int32,
    }),
  },
});

export const DeleteGroups = defineApi({
  name: "DeleteGroups",
  key: 42,
  version: 1,
  request: { groups: array(string) },
  reply: { throttleMs: int32, groups: arrayOf({ group: string, error: int16 }) },
});
