import { defineApi } from "./api";
import { array, arrayOf, boolean, int16, int32, int64, nullableString, string } from "./codec";
import { errorsByPartition, offsetsToCommit } from "./group-requests";

const producer = { transactionalId: string, producerId: int64, epoch: int16 };
const outcome = { throttleMs: int32, error: int16 };

export const InitProducerId = defineApi({
  name: "InitProducerId",
  key: 22,
  version: 3,
  flexible: true,
  request: {
    transactionalId: nullableString,
    transactionTimeoutMs: int32,
    producerId: int64,
    epoch: int16,
  },
  reply: { ...outcome, producerId: int64, epoch: int16 },
});

export const AddPartitionsToTxn = defineApi({
  name: "AddPartitionsToTxn",
  key: 24,
  version: 1,
  request: { ...producer, topics: arrayOf({ topic: string, partitions: array(int32) }) },
  reply: { throttleMs: int32, topics: errorsByPartition },
});

export const AddOffsetsToTxn = defineApi({
  name: "AddOffsetsToTxn",
  key: 25,
  version: 1,
  request: { ...producer, group: string },
  reply: outcome,
});

/** Version 3 is the first that refuses an evicted member. */
export const TxnOffsetCommit = defineApi({
  name: "TxnOffsetCommit",
  key: 28,
  version: 3,
  flexible: true,
  request: {
    transactionalId: string,
    group: string,
    producerId: int64,
    epoch: int16,
    generation: int32,
    memberId: string,
    instanceId: nullableString,
    topics: offsetsToCommit,
  },
  reply: { throttleMs: int32, topics: errorsByPartition },
});

export const EndTxn = defineApi({
  name: "EndTxn",
  key: 26,
  version: 1,
  request: { ...producer, commit: boolean },
  reply: outcome,
});
