import type { JobSpecInput } from "@/lib/schemas/job-spec";
import { reading, readingJson, readingRecord } from "./readings";

export interface Workload {
  title: string;
  records: number;
  /** The nth of so many records. */
  recordOf(n: number, records: number): { key: string; value: string };
  /** Without it, the table is the four-column one with a key of device and time. */
  created?: { key?: string[] };
  source?: Partial<JobSpecInput["source"]>;
  partitions?: number;
  onPostgres?: boolean;
  /** How many records share each row. */
  recordsPerRow?: number;
  /** One in so many records is bad. */
  badEvery?: number;
}

const UPDATES_PER_KEY = 10;
const BAD_EVERY = 100;
const WORDS = ["idle", "running", "starting", "stopping", "service", "fault", "offline"];

/** A reading of the same device with more fields, which are made from a stream of small numbers. */
function extended(n: number, more: (next: () => number) => object) {
  let state = n + 1;
  const next = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state >>> 16;
  };
  const { key, value } = readingRecord(n);
  return { key, value: `${value.slice(0, -1)},${JSON.stringify(more(next)).slice(1)}` };
}

const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

const wide = (n: number) =>
  extended(n, (next) =>
    Object.fromEntries([
      ...times(40, (index) => [`metric_${index}`, next() / 100]),
      ...times(12, (index) => [`state_${index}`, WORDS[next() % WORDS.length]]),
      ...times(4, (index) => [`flag_${index}`, next() % 2 === 0]),
    ]),
  );

const nested = (n: number) =>
  extended(n, (next) => ({
    site: {
      name: `plant-${next() % 40}`,
      location: { lat: 47 + next() / 1e4, lon: 8 + next() / 1e4 },
      firmware: { version: `4.${next() % 9}.1`, channel: "stable" },
    },
    tags: times(6, () => `line-${next() % 100}`),
    channels: times(16, (index) => ({
      name: `channel-${index}`,
      state: WORDS[next() % WORDS.length],
      unit: "kPa",
      value: next() / 100,
      limits: { low: next() / 100, high: next() / 10 },
    })),
    note: times(20, () => WORDS[next() % WORDS.length]).join(" "),
  }));

function csv(n: number) {
  const { deviceId, timeMs, temperature, humidity } = reading(n);
  const cells = [deviceId, new Date(timeMs).toISOString(), temperature, humidity];
  return { key: deviceId, value: cells.join() };
}

/** A key comes round only after all the others, so a batch seldom has anything to collapse. */
function update(n: number, records: number) {
  const deviceId = `device-${n % (records / UPDATES_PER_KEY)}`;
  return { key: deviceId, value: readingJson({ ...reading(n), deviceId }) };
}

/** In turn, JSON that is cut short and text where a number belongs. */
function sometimesBad(n: number) {
  const { key, value } = readingRecord(n);
  if ((n + 1) % BAD_EVERY !== 0) return { key, value };
  const isCutShort = (n + 1) % (2 * BAD_EVERY) === 0;
  return { key, value: isCutShort ? value.slice(0, -9) : value.replace(/[\d.]+}$/, '"n/a"}') };
}

export const WORKLOADS: Record<string, Workload> = {
  created: {
    title: "A table that Weir created",
    records: 300_000,
    recordOf: readingRecord,
    created: {},
  },
  wide: { title: "60 columns", records: 60_000, recordOf: wide, created: {} },
  nested: { title: "Nested 2 KB records", records: 40_000, recordOf: nested, created: {} },
  csv: {
    title: "CSV",
    records: 400_000,
    recordOf: csv,
    source: { format: "csv", csv: { columns: ["device_id", "ts", "temperature", "humidity"] } },
  },
  updates: {
    title: "90% updates",
    records: 200_000,
    recordOf: update,
    created: { key: ["device_id"] },
    recordsPerRow: UPDATES_PER_KEY,
  },
  bad: { title: "1% bad records", records: 400_000, recordOf: sometimesBad, badEvery: BAD_EVERY },
  partitions: {
    title: "100 partitions",
    records: 400_000,
    recordOf: readingRecord,
    partitions: 100,
  },
  postgres: { title: "PostgreSQL", records: 500_000, recordOf: readingRecord, onPostgres: true },
};
