import { createTopic } from "@/server/kafka/admin";
import type { KafkaRecord } from "@/server/kafka/types";
import { canMeasureCpu, cpuSecondsOfEndedChildren, cpuSecondsOfTrees } from "./cpu";
import { printRow, secondsTaken, verdict, whole } from "./figures";
import type { Rig } from "./rig";
import { type Feed, WorkloadRun } from "./workload-run";
import type { Workload } from "./workloads";

const WARM_UP_SHARE = 0.15;
const PRODUCE_AT_ONCE = 10_000;

const CONTENDERS = { peer: "Python peer", weir: "weir run --to-end", limit: "limit, no Kafka" };
type Contender = keyof typeof CONTENDERS;

export async function measureWorkload(rig: Rig, workload: Workload, scale: number): Promise<void> {
  const warmUp = await produce(rig, workload, scale * WARM_UP_SHARE);
  for (const contender of ["peer", "limit"] as const) await load(rig, warmUp, contender);

  const feed = await produce(rig, workload, scale);
  console.log(`\n${workload.title}: ${whole(feed.records)} records`);
  const results = {
    peer: await load(rig, feed, "peer"),
    weir: await load(rig, feed, "weir"),
    limit: await load(rig, feed, "limit"),
  };

  for (const contender of ["peer", "weir", "limit"] as const) {
    const { seconds, cpu } = results[contender];
    const ratio = results.peer.seconds / seconds;
    const share = Math.round((100 * results.limit.seconds) / seconds);
    const used = Object.entries(cpu)
      .filter(([part]) => contender !== "limit" || part === "database")
      .map(([part, cpuSeconds]) => `${part} ${cpuSeconds.toFixed(1)}`);
    printRow(
      CONTENDERS[contender],
      `${whole(feed.records / seconds).padStart(7)} records/s`,
      `${ratio.toFixed(2)}x the peer`,
      `${seconds.toFixed(1).padStart(4)} s`,
      canMeasureCpu ? `CPU s: ${used.join(", ")}` : "",
      contender === "weir" ? `${share}% of the limit, ${verdict(ratio >= 2, "2x")}` : "",
    );
  }
}

async function load(rig: Rig, feed: Feed, contender: Contender) {
  const run = await WorkloadRun.create(rig, feed);
  const work = await run[contender]();
  const { kafka, cratedb, postgres } = rig.servers;
  const used = () => ({
    loader: cpuSecondsOfEndedChildren(),
    database: cpuSecondsOfTrees((feed.workload.onPostgres ? postgres : cratedb).pids),
    Kafka: cpuSecondsOfTrees(kafka.pids),
  });

  const before = used();
  const seconds = await secondsTaken(work);
  const cpu = used();
  for (const part of ["loader", "database", "Kafka"] as const) cpu[part] -= before[part];
  await run.verify({ withDeadLetters: contender !== "limit" });
  return { seconds, cpu };
}

async function produce(rig: Rig, workload: Workload, scale: number): Promise<Feed> {
  const { partitions = 3, recordOf } = workload;
  const records = Math.ceil((workload.records * scale) / 100) * 100;
  const topic = rig.newName();
  await createTopic(rig.cluster, { name: topic, partitions });

  const byPartition = Array.from({ length: partitions }, (): KafkaRecord[] => []);
  for (let from = 0; from < records; from += PRODUCE_AT_ONCE) {
    const timestamp = Date.now();
    const batch = Array.from({ length: Math.min(PRODUCE_AT_ONCE, records - from) }, (_, index) => {
      const { key, value } = recordOf(from + index, records);
      return { topic, key: Buffer.from(key), value: Buffer.from(value), timestamp, headers: [] };
    });
    const places = await rig.producer.send(batch);
    for (const [index, record] of batch.entries()) {
      const place = places[index];
      if (place) byPartition[place.partition]?.push({ ...record, offset: place.offset });
    }
  }
  return { workload, topic, records, byPartition };
}
