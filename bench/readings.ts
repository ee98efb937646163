import type { NewRecord } from "@/server/kafka/types";

const DEVICES = 1000;
const FIRST_SECOND_MS = Date.UTC(2025, 7, 19, 12);

/** The nth sensor reading. Each device reports once a second, so no two share a key. */
export function reading(n: number) {
  const noise = Math.imul(n + 1, 2_654_435_761) >>> 8;
  return {
    deviceId: `device-${String(n % DEVICES).padStart(4, "0")}`,
    timeMs: FIRST_SECOND_MS + Math.floor(n / DEVICES) * 1000,
    temperature: (150 + (noise % 151)) / 10,
    humidity: (300 + (noise % 401)) / 10,
  };
}

export function readingJson({
  deviceId,
  timeMs,
  temperature,
  humidity,
}: ReturnType<typeof reading>) {
  const ts = new Date(timeMs).toISOString().replace(".000", "");
  return `{"device_id":"${deviceId}","ts":"${ts}","temperature":${temperature.toFixed(1)},"humidity":${humidity.toFixed(1)}}`;
}

export function readingRecord(n: number) {
  const nth = reading(n);
  return { key: nth.deviceId, value: readingJson(nth) };
}

export function readingRecords(topic: string, from: number, to: number): NewRecord[] {
  return Array.from({ length: to - from }, (_, index) => {
    const { key, value } = readingRecord(from + index);
    return { topic, key: Buffer.from(key), value: Buffer.from(value) };
  });
}
