import { once } from "node:events";
import { deadLetterTopicOfJob, JobSpec, type JobSpecInput } from "@/lib/schemas/job-spec";
import type { Database } from "@/server/database/database";
import { refreshTable } from "@/server/database/ddl";
import { quote } from "@/server/database/identifiers";
import type { Table } from "@/server/database/table";
import { TableWriter } from "@/server/database/table-writer";
import { hasOrigin, isOriginColumn, originColumns } from "@/server/ingest/origin";
import { openPipeline } from "@/server/ingest/pipeline";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { listOffsets } from "@/server/kafka/offsets";
import type { KafkaRecord } from "@/server/kafka/types";
import { ensureDeadLetterTopic } from "@/server/runtime/dead-letters";
import { createReadingsTable, jobFor, type Rig } from "./rig";
import type { Workload } from "./workloads";

const LIMIT_CONNECTIONS = 3;
const LIMIT_BATCH_ROWS = 10_000;
const LIMIT_BATCH_BYTES = 4 * 2 ** 20;

export interface Feed {
  workload: Workload;
  topic: string;
  records: number;
  byPartition: KafkaRecord[][];
}

/** One load of a feed into a new table. Each contender gets ready, then returns the work to time. */
export class WorkloadRun {
  private constructor(
    private readonly rig: Rig,
    private readonly feed: Feed,
    private readonly database: Database,
    private readonly job: JobSpecInput,
    private readonly table: Table,
  ) {}

  static async create(rig: Rig, feed: Feed): Promise<WorkloadRun> {
    const { created, source, onPostgres } = feed.workload;
    const database = onPostgres ? rig.postgres : rig.database;
    const plain = jobFor(feed.topic, rig.newName());
    const job = {
      ...plain,
      source: { ...plain.source, ...source },
      destination: { ...plain.destination, ...created },
    };
    if (created) await prepareIngest(JobSpec.parse(job), { cluster: rig.cluster, database });
    else await createReadingsTable(database, job.name);
    await ensureDeadLetterTopic(rig.cluster, job.name);

    const table = await database.describeTable(await database.resolve(job.name));
    if (!table) throw new Error(`${job.name} is missing.`);
    return new WorkloadRun(rig, feed, database, job, table);
  }

  async weir() {
    const { url } = this.rig.servers[this.feed.workload.onPostgres ? "postgres" : "cratedb"];
    return async () => {
      const weir = this.rig.runJob(this.job, url, "--to-end");
      if ((await weir.finished) !== 0) throw new Error(`Weir failed: ${weir.stderr}`);
    };
  }

  async peer() {
    const { rig, table, job } = this;
    const { workload, topic, records } = this.feed;
    const fields = table.columns.filter((one) => !one.generatedFrom && !isOriginColumn(one.name));
    const names = fields.map(({ name }) => name);
    const origin = hasOrigin(table) ? originColumns(false).flatMap(({ path }) => path) : [];
    const numbers = fields.flatMap(({ type }, position) => (type.kind === "float" ? position : []));
    const orders = {
      brokers: rig.servers.kafka.brokers.join(),
      httpUrl: rig.servers.cratedb.httpUrl,
      postgresUrl: workload.onPostgres ? rig.servers.postgres.url : undefined,
      topic,
      group: job.name,
      records,
      format: job.source.format ?? "json",
      fields: names,
      numberPositions: workload.badEvery ? numbers : [],
      hasOrigin: origin.length > 0,
      statement: upsertSql(table, [...names, ...origin], workload.onPostgres ? "%s" : "?"),
      deadLetterTopic: deadLetterTopicOfJob(job.name),
    };
    return async () => {
      const [code] = await once(rig.python("workload_peer.py", JSON.stringify(orders)), "exit");
      if (code !== 0) throw new Error("The peer failed.");
      await refreshTable(this.database, table);
    };
  }

  /** Weir's own statements, encoded before the clock starts, each partition's in order. */
  async limit() {
    const { rig, database, feed } = this;
    const pipeline = await openPipeline(JobSpec.parse(this.job), {
      cluster: rig.cluster,
      database,
    });
    const { version } = await pipeline.settle();
    if (!version) throw new Error(`${this.job.name} is missing.`);
    const writer = new TableWriter(
      database,
      pipeline.place.dialect,
      version.written,
      version.writing,
    );

    const partitions = feed.byPartition.map((records, partition) =>
      batchesOf(records).map((batch) => {
        const { rows } = version.mapper.map(batch, { topic: feed.topic, partition, generation: 0 });
        return writer.prepare(rows)?.send;
      }),
    );
    const waiting = partitions.values();
    const sendAll = async () => {
      for (const requests of waiting) for (const send of requests) await send?.(() => {});
    };
    return async () => {
      await Promise.all(Array.from({ length: LIMIT_CONNECTIONS }, sendAll));
      await refreshTable(database, this.table);
    };
  }

  /** Counts the rows and, unless the contender saw only good ones, the dead letters; then drops the table. */
  async verify({ withDeadLetters }: { withDeadLetters: boolean }): Promise<void> {
    const { name } = this.job;
    const { records, workload } = this.feed;
    const { badEvery = Infinity, recordsPerRow = 1 } = workload;
    const bad = Math.floor(records / badEvery);
    const expectCount = (what: string, found: unknown, wanted: number) => {
      if (Number(found) !== wanted) throw new Error(`${name} has ${found} ${what}, not ${wanted}.`);
    };

    const [stored] = await this.database.rows(`SELECT count(humidity) AS count FROM ${name}`);
    expectCount("rows", stored?.count, (records - bad) / recordsPerRow);
    const at = { topic: deadLetterTopicOfJob(name), partition: 0 };
    const [letters] = await listOffsets(this.rig.cluster, [at], "end");
    expectCount("dead letters", letters, withDeadLetters ? bad : 0);
    await this.database.rows(`DROP TABLE ${name}`);
  }
}

/** Without Weir's guard against older rows, which a script would not have. */
function upsertSql({ name, columns, primaryKey }: Table, written: string[], mark: string): string {
  const fixed = columns
    .filter((column) => primaryKey.includes(column.name))
    .flatMap((column) => [column.name, ...(column.generatedFrom ?? [])]);
  const assignments = written
    .filter((column) => !fixed.includes(column))
    .map((column) => `${quote(column)} = excluded.${quote(column)}`);
  return `INSERT INTO ${name} (${written.map(quote).join()}) VALUES (${written.map(() => mark).join()})
    ON CONFLICT (${primaryKey.map(quote).join()}) DO UPDATE SET ${assignments.join()}`;
}

function batchesOf(records: KafkaRecord[]): KafkaRecord[][] {
  const fitting = Math.ceil(LIMIT_BATCH_BYTES / (records[0]?.value?.length ?? 1));
  const size = Math.min(LIMIT_BATCH_ROWS, fitting);
  return Array.from({ length: Math.ceil(records.length / size) }, (_, batch) =>
    records.slice(batch * size, (batch + 1) * size),
  );
}
