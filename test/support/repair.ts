import { expect, onTestFinished } from "vitest";
import { deadLetterTopicOfJob } from "@/lib/schemas/job-spec";
import { deleteTopic } from "@/server/kafka/admin";
import { connectionsTo, serveConsole } from "./console";
import { PATIENTLY, specFor } from "./jobs";
import { newTopic, sendValues } from "./kafka";

/** A console, a topic and a job's spec, with short ways to drive them. `start` creates the job. */
export async function repairRig(
  cluster,
  db,
  { table = db.tableName(), partitions = 1, ...options } = {},
) {
  const { name: topic } = await newTopic(cluster, partitions);
  const spec = specFor(topic, table, options);
  const letterTopic = deadLetterTopicOfJob(spec.name);
  onTestFinished(() => deleteTopic(cluster, letterTopic).catch(() => {}));
  let weir = await serveConsole(connectionsTo(db.url));
  const api = (path, body, method) => weir.api(`jobs/${spec.name}${path}`, body, method);
  const reaches = (state) => expect.poll(() => api(""), PATIENTLY).toMatchObject(state);
  const openRedrive = (selection) =>
    fetch(`${weir.url}/api/jobs/${spec.name}/redrive`, {
      method: "POST",
      body: JSON.stringify(selection),
    });

  return {
    topic,
    table,
    spec,
    letterTopic,
    api,
    reaches,
    openRedrive,
    start: async () => expect(await weir.api("jobs", spec)).toMatchObject({ status: 200 }),
    send: (values, partition) =>
      sendValues(
        cluster,
        { name: topic },
        values.map((it) => (typeof it === "string" ? it : JSON.stringify(it))),
        partition,
      ),
    /** Waits for the ledger; headings that are left out must be 0. */
    balances: (counts) =>
      reaches({ counts: { written: 0, replaced: 0, deadLetters: 0, skipped: 0, ...counts } }),
    async pause() {
      await api("/pause", {});
      await reaches({ state: "paused" });
    },
    async edit(change) {
      const { spec: saved, revision } = await api("");
      expect(await api("", { spec: { ...saved, ...change }, revision }, "PUT")).toMatchObject({
        status: 200,
      });
    },
    /** The stream's last line. */
    redrive: async (selection) =>
      JSON.parse((await (await openRedrive(selection)).text()).trim().split("\n").at(-1)),
    async killAndRestart() {
      await weir.stop("SIGKILL");
      weir = await serveConsole(connectionsTo(db.url), weir.dataDir);
    },
  };
}
