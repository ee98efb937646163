import { type ChildProcess, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ApiClient } from "@/lib/api/client";
import type { JobSpecInput } from "@/lib/schemas/job-spec";
import { Database } from "@/server/database/database";
import { createTopic } from "@/server/kafka/admin";
import { Cluster } from "@/server/kafka/cluster";
import { Producer } from "@/server/kafka/producer";
import { spawnWeir, startWeir } from "@/test/support/weir-process";
import { readingRecords } from "./readings";

/** `pids` are for measuring CPU time, and empty where that cannot be done. */
export interface Servers {
  kafka: { brokers: string[]; pids: number[] };
  cratedb: { url: string; httpUrl: string; pids: number[] };
  postgres: { url: string; pids: number[] };
}

const PRODUCE_AT_ONCE = 50_000;

/** The servers that every measurement shares, and the contenders that run against them. */
export class Rig {
  /** CrateDB. */
  readonly database: Database;
  readonly postgres: Database;
  readonly producer: Producer;
  readonly cluster: Cluster;
  private readonly env: Record<string, string>;
  private serial = Date.now();

  constructor(
    readonly servers: Servers,
    private readonly interpreter: string,
    private readonly folder: string,
  ) {
    this.cluster = new Cluster(servers.kafka, { clientId: "weir-bench" });
    this.producer = new Producer(this.cluster);
    this.database = new Database(servers.cratedb.url);
    this.postgres = new Database(servers.postgres.url);
    this.env = {
      WEIR_KAFKA_BROKERS: servers.kafka.brokers.join(),
      WEIR_DATABASE_URL: servers.cratedb.url,
    };
  }

  newName(): string {
    return `readings_${this.serial++}`;
  }

  async topicWith(records: number): Promise<string> {
    const name = this.newName();
    await createTopic(this.cluster, { name, partitions: 3 });
    for (let from = 0; from < records; from += PRODUCE_AT_ONCE) {
      await this.producer.send(
        readingRecords(name, from, Math.min(from + PRODUCE_AT_ONCE, records)),
      );
    }
    return name;
  }

  /** Lends a new table, and afterwards checks that it holds exactly `rows`. */
  async withTable<T>(rows: number, use: (table: string) => Promise<T>): Promise<T> {
    const table = this.newName();
    await createReadingsTable(this.database, table);
    const result = await use(table);
    await this.database.rows(`REFRESH TABLE ${table}`);
    const [stored] = await this.database.rows(`SELECT count(humidity) AS count FROM ${table}`);
    if (Number(stored?.count) !== rows)
      throw new Error(`${table} holds ${stored?.count} rows, not ${rows}.`);
    await this.database.rows(`DROP TABLE ${table}`);
    return result;
  }

  startPeer(topic: string, table: string, records: number): ChildProcess {
    const { kafka, cratedb } = this.servers;
    return this.python(
      "peer.py",
      kafka.brokers.join(),
      cratedb.httpUrl,
      topic,
      table,
      `${records}`,
    );
  }

  python(script: string, ...args: string[]): ChildProcess {
    return spawn(this.interpreter, ["-B", join("bench", script), ...args], { stdio: "inherit" });
  }

  runWeir(topic: string, table: string, ...flags: string[]) {
    return this.runJob(jobFor(topic, table), this.servers.cratedb.url, ...flags);
  }

  runJob(job: JobSpecInput, databaseUrl: string, ...flags: string[]) {
    const file = join(this.folder, `${job.name}.json`);
    writeFileSync(file, JSON.stringify(job));
    const env = { ...this.env, WEIR_DATABASE_URL: databaseUrl };
    return spawnWeir(["run", file, ...flags], { env });
  }

  /** Lends a console with its one worker. */
  async withConsole<T>(
    use: (running: { api: ApiClient; consolePid: number; workerPid: number }) => Promise<T>,
  ): Promise<T> {
    const dataDir = join(this.folder, `console-${this.serial++}`);
    const weir = await startWeir(["serve", "--port", "0", "--data-dir", dataDir], {
      env: this.env,
    });
    const workerPid = Number(/"workerPid":(\d+)/.exec(weir.stderr)?.[1]);
    try {
      return await use({
        api: new ApiClient(weir.url),
        consolePid: weir.child.pid ?? 0,
        workerPid,
      });
    } finally {
      await weir.stop();
    }
  }

  async close(): Promise<void> {
    this.cluster.close();
    await Promise.all([this.database.close(), this.postgres.close()]);
  }
}

export async function createReadingsTable(database: Database, table: string): Promise<void> {
  await database.rows(
    `CREATE TABLE ${table} (device_id TEXT, ts TIMESTAMPTZ, temperature DOUBLE PRECISION,
     humidity DOUBLE PRECISION, PRIMARY KEY (device_id, ts))`,
  );
}

/** With every setting at its default. */
export function jobFor(topic: string, table: string) {
  return {
    name: table,
    source: { topics: [topic] },
    destination: { type: "table" as const, table },
  };
}
