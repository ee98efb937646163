import { defineApi } from "./api";
import {
  array,
  arrayOf,
  boolean,
  bytes,
  int8,
  int16,
  int32,
  int64,
  nullableArray,
  nullableString,
  string,
  struct,
  uuid,
} from "./codec";

export const ApiVersions = defineApi({
  name: "ApiVersions",
  key: 18,
  version: 0,
  request: {},
  reply: { error: int16, apis: arrayOf({ key: int16, oldest: int16, newest: int16 }) },
});

export const SaslHandshake = defineApi({
  name: "SaslHandshake",
  key: 17,
  version: 1,
  request: { mechanism: string },
  reply: { error: int16, mechanisms: array(string) },
});

export const SaslAuthenticate = defineApi({
  name: "SaslAuthenticate",
  key: 36,
  version: 1,
  request: { token: bytes },
  reply: { error: int16, message: nullableString, token: bytes, sessionLifetimeMs: int64 },
});

export const Metadata = defineApi({
  name: "Metadata",
  key: 3,
  version: 10,
  flexible: true,
  request: {
    topics: nullableArray(struct({ id: uuid, name: string })),
    createMissingTopics: boolean,
    includeClusterRights: boolean,
    includeTopicRights: boolean,
  },
  reply: {
    throttleMs: int32,
    brokers: arrayOf({ nodeId: int32, host: string, port: int32, rack: nullableString }),
    clusterId: nullableString,
    controllerId: int32,
    topics: arrayOf({
      error: int16,
      name: string,
      id: uuid,
      internal: boolean,
      partitions: arrayOf({
        error: int16,
        partition: int32,
        leader: int32,
        leaderEpoch: int32,
        replicas: array(int32),
        inSync: array(int32),
        offline: array(int32),
      }),
      rights: int32,
    }),
    rights: int32,
  },
});

export const FindCoordinator = defineApi({
  name: "FindCoordinator",
  key: 10,
  version: 2,
  request: { key: string, keyType: int8 },
  reply: {
    throttleMs: int32,
    error: int16,
    message: nullableString,
    nodeId: int32,
    host: string,
    port: int32,
  },
});
