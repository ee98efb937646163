import { once } from "node:events";
import type { ApiClient } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { TableWriter } from "@/server/database/table-writer";
import { sleep } from "@/server/waiting";
import { percentile, printRow, secondsTaken, verdict, whole } from "./figures";
import { reading } from "./readings";
import { jobFor, type Rig } from "./rig";

const RECORDS = 1_000_000;
const ROUNDS = 3;
const LIMIT_BATCH_ROWS = 10_000;
const LIMIT_CONNECTIONS = 3;

const PEER = "Python peer";
const LIMIT = "limit, no Kafka";

/** Each contender loads the table and returns the seconds it took, a final REFRESH included. */
export async function measureThroughput(rig: Rig): Promise<void> {
  console.log(
    `\nThroughput: ${whole(RECORDS)} records, median of ${ROUNDS} rounds after a warm-up`,
  );
  const topic = await rig.topicWith(RECORDS);

  await rig.withConsole(async ({ api }) => {
    const contenders: Record<string, (table: string) => Promise<number>> = {
      [PEER]: (table) => secondsTaken(() => once(rig.startPeer(topic, table, RECORDS), "exit")),
      "weir run --to-end": (table) =>
        secondsTaken(() => rig.runWeir(topic, table, "--to-end").exited),
      "a job in the console": (table) => loadThroughConsole(rig, api, topic, table),
      [LIMIT]: (table) => loadReadyMade(rig, table),
    };

    const rates = new Map(Object.keys(contenders).map((name) => [name, [] as number[]]));
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [name, load] of Object.entries(contenders)) {
        const seconds = await rig.withTable(RECORDS, load);
        if (round > 0) rates.get(name)?.push(RECORDS / seconds);
      }
    }
    printRates(rates);
  });
}

function printRates(rates: Map<string, number[]>): void {
  const median = (name: string) => percentile(rates.get(name) ?? [], 0.5);
  for (const [name, runs] of rates) {
    const ratio = median(name) / median(PEER);
    const share = Math.round((100 * median(name)) / median(LIMIT));
    const isWeir = name !== PEER && name !== LIMIT;
    printRow(
      name,
      `${whole(median(name)).padStart(7)} rows/s (${whole(Math.min(...runs))} to ${whole(Math.max(...runs))})`,
      `${ratio.toFixed(2)}x the peer`,
      isWeir ? `${share}% of the limit, ${verdict(ratio >= 3.5, "3.5x")}` : "",
    );
  }
}

export async function untilWritten(api: ApiClient, name: string, rows: number): Promise<void> {
  for (;;) {
    const job = await api.call(endpoints.getJob, { params: { name } });
    if (job.state === "halted") throw new Error(job.reason ?? "halted");
    const left = rows - (job.counts?.written ?? 0);
    if (left <= 0) return;
    // Seldom while far from the end, as asking takes CPU from the job.
    await sleep(Math.min(Math.max(left / 500, 20), 1000));
  }
}

async function loadThroughConsole(
  rig: Rig,
  api: ApiClient,
  topic: string,
  table: string,
): Promise<number> {
  const seconds = await secondsTaken(async () => {
    await api.call(endpoints.createJob, { body: jobFor(topic, table) });
    await untilWritten(api, table, RECORDS);
    await rig.database.rows(`REFRESH TABLE ${table}`);
  });
  await api.call(endpoints.deleteJob, { params: { name: table } });
  return seconds;
}

/** The same statements as Weir sends, encoded before the clock starts. */
async function loadReadyMade({ database }: Rig, name: string): Promise<number> {
  const table = await database.describeTable(await database.resolve(name));
  if (!table) throw new Error(`${name} is missing.`);
  const options = { key: table.primaryKey, guard: null, keysAreDistinct: false };
  const writer = new TableWriter(database, (await database.server()).dialect, table, options);
  const requests = Array.from(
    { length: RECORDS / LIMIT_BATCH_ROWS },
    (_, batch) =>
      writer.prepare(
        Array.from({ length: LIMIT_BATCH_ROWS }, (_, row) =>
          Object.values(reading(batch * LIMIT_BATCH_ROWS + row)),
        ),
      )?.send,
  ).values();

  const sendAll = async () => {
    for (const send of requests) await send?.(() => {});
  };
  return secondsTaken(async () => {
    await Promise.all(Array.from({ length: LIMIT_CONNECTIONS }, sendAll));
    await database.rows(`REFRESH TABLE ${name}`);
  });
}
