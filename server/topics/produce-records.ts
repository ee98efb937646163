import type { NewRecords, ProducedRecords } from "@/lib/schemas/records";
import { payloadBytes } from "@/server/formats/payload";
import type { Producer } from "@/server/kafka/producer";

/** Checks every record before sending any, so a typing mistake writes nothing. */
export async function produceRecords(
  producer: Producer,
  topic: string,
  request: NewRecords,
): Promise<ProducedRecords> {
  const records = request.records.map(({ key, value, partition, headers }, index) => ({
    topic,
    partition,
    key: payloadBytes(key, `The key of record ${index + 1}`),
    value: payloadBytes(value, `The value of record ${index + 1}`),
    headers: headers?.map(({ name, value }) => ({
      name,
      value: payloadBytes(value, `The header "${name}" of record ${index + 1}`),
    })),
  }));
  const landed = await producer.send(records);
  return {
    records: landed.map(({ partition, offset }) => ({ partition, offset: String(offset) })),
  };
}
