import type { RecordLine } from "@/lib/schemas/records";
import { describePayload } from "@/server/formats/payload";
import type { KafkaRecord } from "@/server/kafka/types";

export function toRecordLine(partition: number, record: KafkaRecord): RecordLine {
  return {
    type: "record",
    partition,
    offset: String(record.offset),
    timestamp: record.timestamp,
    key: describePayload(record.key),
    value: describePayload(record.value),
    headers: record.headers.map(({ name, value }) => ({ name, value: describePayload(value) })),
  };
}

export function textLengthOf({ key, value, headers }: RecordLine): number {
  const inHeaders = headers.reduce((sum, one) => sum + (one.value?.text.length ?? 0), 0);
  return (key?.text.length ?? 0) + (value?.text.length ?? 0) + inHeaders;
}

/** Searches the whole bytes, so a match in the part of a value that is cut for display counts. */
export function containing(text: string): (record: KafkaRecord) => boolean {
  const bytes = Buffer.from(text);
  return (record) =>
    record.value?.includes(bytes) ||
    record.key?.includes(bytes) ||
    record.headers.some(({ name, value }) => name.includes(text) || value?.includes(bytes));
}
