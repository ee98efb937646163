import { JobSpec } from "@/lib/schemas/job-spec";
import { Producer } from "@/server/kafka/producer";
import { previewJob } from "@/server/tables/preview-job";
import { deadLettersOf, ingestToEnd, specFor } from "./jobs";
import { bytesOf, closing, newTopic } from "./kafka";

/** A topic and a job for it. A record is its value, or `{ key, value, headers, timestamp }`. */
export async function feedFor(
  cluster,
  db,
  records,
  { table = db.tableName(), partitions = 1, ...options } = {},
) {
  const topic = await newTopic(cluster, partitions);
  const producer = closing(new Producer(cluster));
  const spec = specFor(topic.name, table, options);
  const events = [];

  const send = (more) =>
    producer.send(
      more.map((record) => {
        const {
          key = null,
          value,
          headers = {},
          ...rest
        } = typeof record === "string" ? { value: record } : record;
        const list = Object.entries(headers).map(([name, text]) => ({
          name,
          value: bytesOf(text),
        }));
        return {
          topic: topic.name,
          partition: 0,
          key: bytesOf(key),
          value: bytesOf(value),
          headers: list,
          ...rest,
        };
      }),
    );
  if (records.length > 0) await send(records);

  return {
    topic,
    table,
    spec,
    events,
    send,
    async load(more = []) {
      if (more.length > 0) await send(more);
      return ingestToEnd(cluster, db.url, spec, { note: (event) => events.push(event) });
    },
    preview: (change = {}) =>
      previewJob(JobSpec.parse(specFor(topic.name, table, { ...options, ...change })), {
        cluster,
        database: db.database,
      }),
    select: (columns, rest = "ORDER BY kafka_offset") => db.select(columns, table, rest),
    deadLetters: () => deadLettersOf(cluster, spec),
  };
}
