const SEED = 0x9747b28c;
const M = 0x5bd1e995;

/** The partition that Java's producer gives a key. librdkafka's default is another hash. */
export function partitionForKey(key: Buffer, partitions: number): number {
  return (murmur2(key) & 0x7fffffff) % partitions;
}

function murmur2(data: Buffer): number {
  const tailBytes = data.length % 4;
  const tailAt = data.length - tailBytes;
  let hash = SEED ^ data.length;
  for (let at = 0; at < tailAt; at += 4) {
    const word = Math.imul(data.readInt32LE(at), M);
    hash = Math.imul(hash, M) ^ Math.imul(word ^ (word >>> 24), M);
  }
  if (tailBytes > 0) hash = Math.imul(hash ^ data.readUIntLE(tailAt, tailBytes), M);
  hash = Math.imul(hash ^ (hash >>> 13), M);
  return hash ^ (hash >>> 15);
}
