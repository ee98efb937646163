import type { TopicPartition } from "@/server/kafka/types";
import { byTopic } from "./by-topic";
import { ByteReader, ByteWriter } from "./bytes";
import { array, arrayOf, bytes, type Codec, int16, int32, string, struct } from "./codec";

// The broker passes these bytes along unread. They follow the standard consumer protocol so that
// other tools can show who reads what.
const Subscription = struct({ version: int16, topics: array(string), userData: bytes });
const Assignment = struct({
  version: int16,
  topics: arrayOf({ topic: string, partitions: array(int32) }),
  userData: bytes,
});

const userData = Buffer.alloc(0);

export function encodeSubscription(topics: string[]): Buffer {
  return encode(Subscription, { version: 0, topics, userData });
}

export function encodeAssignment(partitions: TopicPartition[]): Buffer {
  const topics = byTopic(partitions, ({ partition }) => partition);
  return encode(Assignment, { version: 0, topics, userData });
}

export function decodeAssignment(data: Buffer): TopicPartition[] {
  if (data.length === 0) return [];
  const { topics } = Assignment.read(new ByteReader(data), false);
  return topics.flatMap(({ topic, partitions }) =>
    partitions.map((partition) => ({ topic, partition })),
  );
}

function encode<T>(codec: Codec<T>, value: T): Buffer {
  const to = new ByteWriter();
  codec.write(to, value, false);
  return to.finish();
}
