import { defineApi } from "./api";
import {
  array,
  arrayOf,
  boolean,
  int8,
  int16,
  int32,
  int64,
  nullableArray,
  nullableString,
  string,
  struct,
} from "./codec";

const outcomeByTopic = {
  throttleMs: int32,
  topics: arrayOf({ name: string, error: int16, message: nullableString }),
};

export const CreateTopics = defineApi({
  name: "CreateTopics",
  key: 19,
  version: 4,
  request: {
    topics: arrayOf({
      name: string,
      partitions: int32,
      replicas: int16,
      placement: arrayOf({ partition: int32, brokers: array(int32) }),
      configs: arrayOf({ name: string, value: nullableString }),
    }),
    timeoutMs: int32,
    validateOnly: boolean,
  },
  reply: outcomeByTopic,
});

export const DeleteTopics = defineApi({
  name: "DeleteTopics",
  key: 20,
  version: 3,
  request: { topics: array(string), timeoutMs: int32 },
  reply: { throttleMs: int32, topics: arrayOf({ name: string, error: int16 }) },
});

export const CreatePartitions = defineApi({
  name: "CreatePartitions",
  key: 37,
  version: 1,
  request: {
    topics: arrayOf({
      name: string,
      total: int32,
      placement: nullableArray(struct({ brokers: array(int32) })),
    }),
    timeoutMs: int32,
    validateOnly: boolean,
  },
  reply: outcomeByTopic,
});

export const DeleteRecords = defineApi({
  name: "DeleteRecords",
  key: 21,
  version: 1,
  request: {
    topics: arrayOf({ topic: string, partitions: arrayOf({ partition: int32, offset: int64 }) }),
    timeoutMs: int32,
  },
  reply: {
    throttleMs: int32,
    topics: arrayOf({
      topic: string,
      partitions: arrayOf({ partition: int32, earliest: int64, error: int16 }),
    }),
  },
});

/** Unlike AlterConfigs, it keeps the overrides that it does not name. */
export const IncrementalAlterConfigs = defineApi({
  name: "IncrementalAlterConfigs",
  key: 44,
  version: 0,
  request: {
    resources: arrayOf({
      type: int8,
      name: string,
      configs: arrayOf({ name: string, operation: int8, value: nullableString }),
    }),
    validateOnly: boolean,
  },
  reply: {
    throttleMs: int32,
    resources: arrayOf({ error: int16, message: nullableString, type: int8, name: string }),
  },
});
