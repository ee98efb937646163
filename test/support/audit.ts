import { expect, onTestFinished } from "vitest";
import { JobSpec } from "@/lib/schemas/job-spec";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { auditOperations } from "@/server/jobs/audit/operations";
import { Producer } from "@/server/kafka/producer";
import { JobStore } from "@/server/store/job-store";
import { openStore } from "@/server/store/store";
import { TimelineStore } from "@/server/store/timeline-store";
import { ingestToEnd, PATIENTLY, silentLog, specFor } from "./jobs";
import { bytesOf } from "./kafka";
import { ownDataDir } from "./own-servers";

const NEVER = new AbortController().signal;

/** Sends objects as JSON and text as it is; `[key, value]` gives a record a key. */
export function send(cluster, topic, values, partition = 0, more = {}) {
  const records = values.map((item) => {
    const [key, value] = Array.isArray(item) ? item : [null, item];
    const text = value === null || typeof value === "string" ? value : JSON.stringify(value);
    return { topic: topic.name, partition, key: bytesOf(key), value: bytesOf(text), ...more };
  });
  return new Producer(cluster).send(records);
}

/** A job that has loaded the topic, and a console's checks on it, all in this process. */
export async function loadedJob(cluster, db, topic, options = {}, table = db.tableName()) {
  const sqliteStore = openStore(ownDataDir());
  const store = new JobStore(sqliteStore);
  const timeline = new TimelineStore(sqliteStore);
  const context = {
    cluster,
    store,
    sqliteStore,
    timeline,
    log: silentLog,
    database: () => db.database,
  };
  const { spec } = await prepareIngest(
    JobSpec.parse(specFor(topic.name, table, options)),
    { cluster, database: db.database, log: silentLog },
    {},
  );
  const { name } = spec;
  store.add(spec);
  onTestFinished(() => store.remove(name));
  const load = () => ingestToEnd(cluster, db.url, store.get(name).spec);
  await load();

  const audit = auditOperations(context);
  async function reloaded() {
    await expect
      .poll(() => audit.reloads(name)[0], PATIENTLY)
      .toMatchObject({ endedAt: expect.any(Number), waitingFor: null });
    return audit.reloads(name)[0];
  }
  return {
    name,
    table,
    spec,
    context,
    audit,
    load,
    reloaded,
    edit(change) {
      const job = store.get(name);
      store.replaceSpec(JobSpec.parse({ ...job.spec, ...change }), job.revision);
    },
    /** Runs a statement on the table, which `TABLE` stands for. */
    async damage(sql) {
      await db.select("1", table, "LIMIT 1");
      await db.database.rows(sql.replace("TABLE", table));
    },
    async verify(range = {}) {
      const lines = [];
      for await (const group of await audit.verify(name, { limit: 1000, ...range }, NEVER))
        lines.push(...group);
      const { type, message, counts, notes } = lines.at(-1);
      expect({ type, message }).toEqual({ type: "done" });
      const counted = Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
      return { counts: counted, notes, findings: lines.filter((line) => line.type === "finding") };
    },
    trace: (offset, more = {}) =>
      audit.traceRecord(
        name,
        { topic: topic.name, partition: 0, offset: String(offset), ...more },
        NEVER,
      ),
    traceRow: (key) => audit.traceRow(name, JSON.stringify(key), NEVER),
    preview: (range = {}) => audit.previewReload(name, range),
    async reload(range = {}) {
      await audit.startReload(name, range);
      return reloaded();
    },
  };
}
