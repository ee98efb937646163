import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectionsTo, serveConsole } from "./support/console";
import { onEachDatabase } from "./support/databases";
import { specFor } from "./support/jobs";
import { newTopic, sendValues, sharedCluster } from "./support/kafka";
import { ownDataDir } from "./support/own-servers";
import { spawnWeir } from "./support/weir-process";

const cluster = sharedCluster();

async function setUp(db) {
  const [{ api, url }, topic] = await Promise.all([
    serveConsole(connectionsTo(db.url)),
    newTopic(cluster),
  ]);
  await sendValues(cluster, topic, [`{"id":1,"ts":"${new Date().toISOString()}"}`]);
  const folder = ownDataDir();

  /** Applies one file for each job or text. */
  async function apply(contents, ...flags) {
    const files = contents.map((content, index) => {
      const file = join(folder, `${index}.yaml`);
      writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
      return file;
    });
    const weir = spawnWeir(["apply", ...files, "--console", url, ...flags], {
      env: { TOPIC: topic.name },
    });
    return { code: await weir.finished, said: weir.stdout + weir.stderr };
  }
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a job file's variable
  const spec = specFor("${TOPIC}", db.tableName());
  return { api, url, apply, spec, path: `jobs/${spec.name}` };
}

const outcome = (code, said) => ({ code, said: expect.stringMatching(said) });

onEachDatabase((db) => {
  test("files create and edit a job, which exports, rolls back and refuses stale changes", async () => {
    const { api, url, apply, spec, path } = await setUp(db);
    const bad = [
      { ...spec, name: "no-topic", source: { topics: ["no_such_topic"] } },
      { ...spec, name: "bad-filter", transforms: [{ filter: "id >" }] },
    ];
    expect(await apply([spec, bad])).toEqual(
      outcome(1, /no-topic.*bad-filter.*Nothing was applied/s),
    );
    expect(await apply([spec], "--dry-run")).toEqual(outcome(0, /create.*1 job would change/s));
    expect((await api("jobs")).jobs).toEqual([]);
    expect(
      await db.database.describeTable(await db.database.resolve(spec.destination.table)),
    ).toBeNull();

    expect(await apply([spec])).toEqual(outcome(0, /created/));
    const first = await api(path);
    expect(await apply([spec])).toEqual(outcome(0, /Nothing to change/));

    const slower = { ...spec, batch: { maxWaitMs: 99 } };
    expect(await apply([slower])).toEqual(
      outcome(0, /- +maxWaitMs: 20\n +\+ +maxWaitMs: 99.*revision 2/s),
    );
    expect((await api(path)).spec).toEqual({
      ...first.spec,
      batch: { ...first.spec.batch, maxWaitMs: 99 },
    });
    for (const format of ["json", "yaml"]) {
      const exported = await fetch(`${url}/api/${path}/export?format=${format}`);
      expect(exported.headers.get("content-disposition")).toContain(`${spec.name}.${format}`);
      expect(await apply([await exported.text()])).toEqual(outcome(0, /Nothing to change/));
    }

    expect(await apply([spec], "--if-revision", "1")).toEqual(outcome(1, /now at 2/));
    expect(await api(`${path}/apply`, { spec: first.spec, revision: 1 })).toMatchObject({
      status: 409,
    });
    const rollBack = () => api(`${path}/roll-back`, { to: 1, revision: 2 });
    const racing = await Promise.all([rollBack(), rollBack()]);
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await api(path)).spec).toEqual(first.spec);

    const { revisions } = await api(`${path}/revisions`);
    expect(revisions.map(({ cause }) => cause)).toEqual(["rolled-back", "applied", "created"]);
    const { events } = await api(`${path}/timeline`);
    expect(events.map(({ kind }) => kind).filter((kind) => kind !== "rebalanced")).toEqual([
      "edited",
      "edited",
      "schema",
      "created",
    ]);

    const schema = spawnWeir(["schema"]);
    await schema.finished;
    expect({ ...JSON.parse(schema.stdout), status: 200 }).toEqual(await api("job-schema.json"));
  }, 120_000);
});
