import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { sleep } from "@/server/waiting";
import { percentile, printRow, verdict, whole } from "./figures";
import { reading, readingRecords } from "./readings";
import type { Rig } from "./rig";

const RECORDS_PER_SECOND = 1000;
const WARM_UP_RECORDS = 10 * RECORDS_PER_SECOND;
const RECORDS = WARM_UP_RECORDS + 20 * RECORDS_PER_SECOND;
/** Prime, so that the watched records fall evenly over devices and over the peer's batches. */
const WATCH_EVERY = 13;
const TICK_MS = 2;

interface Watched {
  n: number;
  sentAt: number;
}

export async function measureLatency(rig: Rig): Promise<void> {
  console.log(`\nFrom produce to stored row, at ${whole(RECORDS_PER_SECOND)} records/s for 20 s`);
  const peer = await latenciesOf(rig, (topic, table) =>
    rig.startPeer(topic, table, Number.MAX_SAFE_INTEGER),
  );
  const weir = await latenciesOf(rig, (topic, table) => rig.runWeir(topic, table).child);

  const spread = (ms: number[]) =>
    [0.5, 0.99].map((share) => `p${share * 100} ${whole(percentile(ms, share)).padStart(4)} ms`);
  const ratio = percentile(weir, 0.99) / percentile(peer, 0.99);
  printRow("Python peer", ...spread(peer));
  printRow(
    "weir run",
    ...spread(weir),
    `${ratio.toFixed(2)} of the peer's p99, ${verdict(ratio <= 0.25, "0.25")}`,
  );
}

async function latenciesOf(
  rig: Rig,
  start: (topic: string, table: string) => ChildProcess,
): Promise<number[]> {
  const topic = await rig.topicWith(0);
  return rig.withTable(RECORDS, async (table) => {
    const consumer = start(topic, table);
    const exited = once(consumer, "exit");
    const byPartition: Watched[][] = [[], [], []];
    const latencies: number[] = [];
    let isProducing = true;

    // A lookup by primary key sees a row at once, without a refresh. Rows land in partition order.
    const watchers = byPartition.map(async (queue) => {
      while ((isProducing || queue.length > 0) && consumer.exitCode === null) {
        const [oldest] = queue;
        if (oldest && (await isStored(rig, table, oldest.n))) {
          latencies.push(performance.now() - oldest.sentAt);
          queue.shift();
        } else {
          await sleep(5);
        }
      }
    });
    await produceSteadily(rig, topic, byPartition);
    isProducing = false;
    await Promise.all(watchers);
    await sleep(1500);
    consumer.kill();
    await exited;
    return latencies;
  });
}

async function produceSteadily(rig: Rig, topic: string, byPartition: Watched[][]): Promise<void> {
  const startedAt = performance.now();
  for (let next = 0; next < RECORDS; await sleep(TICK_MS)) {
    const sentAt = performance.now();
    const due = Math.min(Math.floor(((sentAt - startedAt) * RECORDS_PER_SECOND) / 1000), RECORDS);
    if (due === next) continue;
    for (const { partition } of await rig.producer.send(readingRecords(topic, next, due))) {
      if (next >= WARM_UP_RECORDS && next % WATCH_EVERY === 0)
        byPartition[partition]?.push({ n: next, sentAt });
      next++;
    }
  }
}

async function isStored({ database }: Rig, table: string, n: number): Promise<boolean> {
  const { deviceId, timeMs } = reading(n);
  const sql = `SELECT 1 FROM ${table} WHERE device_id = $1 AND ts = $2`;
  return (await database.rows(sql, [deviceId, new Date(timeMs)])).length > 0;
}
