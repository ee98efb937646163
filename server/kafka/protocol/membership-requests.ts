import { defineApi } from "./api";
import { arrayOf, bytes, int16, int32, nullableString, string } from "./codec";

const member = { group: string, generation: int32, memberId: string };

export const JoinGroup = defineApi({
  name: "JoinGroup",
  key: 11,
  version: 4,
  request: {
    group: string,
    sessionTimeoutMs: int32,
    rebalanceTimeoutMs: int32,
    memberId: string,
    protocolType: string,
    protocols: arrayOf({ name: string, subscription: bytes }),
  },
  reply: {
    throttleMs: int32,
    error: int16,
    generation: int32,
    protocol: string,
    leaderId: string,
    memberId: string,
    members: arrayOf({ memberId: string, subscription: bytes }),
  },
});

export const SyncGroup = defineApi({
  name: "SyncGroup",
  key: 14,
  version: 2,
  request: { ...member, assignments: arrayOf({ memberId: string, assignment: bytes }) },
  reply: { throttleMs: int32, error: int16, assignment: bytes },
});

export const Heartbeat = defineApi({
  name: "Heartbeat",
  key: 12,
  version: 2,
  request: member,
  reply: { throttleMs: int32, error: int16 },
});

export const LeaveGroup = defineApi({
  name: "LeaveGroup",
  key: 13,
  version: 3,
  request: { group: string, members: arrayOf({ memberId: string, instanceId: nullableString }) },
  reply: {
    throttleMs: int32,
    error: int16,
    members: arrayOf({ memberId: string, instanceId: nullableString, error: int16 }),
  },
});
