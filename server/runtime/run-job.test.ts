import { expect, test } from "vitest";
import { WeirError } from "@/lib/errors";
import { groupOfJob } from "@/lib/schemas/job-spec";
import { fetchCommitted } from "@/server/kafka/groups";
import { countsOf, PATIENTLY, startProgram } from "@/test/support/jobs";
import {
  newTopic,
  numbered,
  readAll,
  sendValues,
  sharedCluster,
  valuesOf,
} from "@/test/support/kafka";
import { uniqueName } from "@/test/support/servers";
import { assignTasks } from "./placement";

const cluster = sharedCluster();

/** A kind of job other than ingest: it numbers records into another topic, counting in its state. */
function numbering({ job, from, to, beforeApply = () => {} }) {
  const openTask = async ({ inputs: [{ feed, stopAt }], state, signal }) => {
    let count = Number(state ?? 0);
    return {
      async next() {
        if (feed.position >= stopAt) return null;
        await feed.ready(signal);
        const { records, nextOffset } = feed.take({ maxRecords: 10, maxBytes: Infinity, stopAt });
        const output = records.map(({ value }) => ({
          topic: to,
          key: null,
          value: Buffer.from(`${count++}:${value}`),
        }));
        const counts = {
          read: records.length,
          written: output.length,
          replaced: 0,
          skipped: 0,
          rows: output.length,
        };
        const apply = async () => {
          await beforeApply(nextOffset);
          return { counts, output, deadLetters: [] };
        };
        return { offsets: [nextOffset], state: String(count), preparedInMs: 0, apply };
      },
    };
  };
  const plan = { job, owner: to, stages: [[from]], start: "earliest", delivery: "transactional" };
  return async () => ({ plan, openTask, close: async () => {} });
}

async function setUp(records) {
  const [source, target] = await Promise.all([newTopic(cluster), newTopic(cluster)]);
  await sendValues(cluster, source, numbered(records));
  const job = uniqueName("job");
  return {
    job,
    target,
    start: (beforeApply, options) =>
      startProgram(
        cluster,
        numbering({ job, from: source.name, to: target.name, beforeApply }),
        options,
      ),
    output: async () => valuesOf(await readAll(cluster, target)),
  };
}

test("a transactional kind continues from its state after a halt, with each output once", async () => {
  const { job, start, output } = await setUp(50);
  const halting = start((offset) => {
    if (offset > 20) throw new WeirError("invalid", "Broken.");
  });
  await expect(halting.ended).rejects.toThrow("Broken.");
  expect(await start(undefined, { toEnd: true }).ended).toBe("complete");
  expect(await output()).toEqual(numbered(50).map((n) => `${n}:${n}`));
  expect(await countsOf(cluster, { name: job })).toMatchObject({ read: 50, written: 50 });
});

test("a bounded run ends although the last offset is a transaction's marker", async () => {
  const { target, start } = await setUp(3);
  await start(undefined, { toEnd: true }).ended;
  const job = uniqueName("job");
  const copy = numbering({ job, from: target.name, to: (await newTopic(cluster)).name });
  await expect.poll(async () => (await readAll(cluster, target)).length, PATIENTLY).toBe(3);
  expect(await startProgram(cluster, copy, { toEnd: true }).ended).toBe("complete");
  expect(await fetchCommitted(cluster, groupOfJob(job), { requireStable: true })).toMatchObject([
    { offset: 4 },
  ]);
});

test("an outage is waited out and reported", async () => {
  const { start, output } = await setUp(5);
  let isDown = true;
  const run = start(() => {
    if (isDown) throw new WeirError("unavailable", "It is down.");
  });
  await expect
    .poll(run.report, PATIENTLY)
    .toMatchObject({ state: "waiting", reason: "It is down." });
  isDown = false;
  await expect.poll(run.report, PATIENTLY).toMatchObject({ state: "running", reason: null });
  await expect.poll(output, PATIENTLY).toHaveLength(5);
});

test("stopping finishes and commits the step in flight, and starts no other", async () => {
  const { job, start } = await setUp(50);
  const run = start(() => void run.stop());
  expect(await run.ended).toBe("stopped");
  expect(await fetchCommitted(cluster, groupOfJob(job), { requireStable: true })).toMatchObject([
    { offset: 10 },
  ]);
});

test("partition N of all of a stage's topics goes to one member", () => {
  const topic = (name) => ({ name, id: name, partitions: [{ partition: 0 }, { partition: 1 }] });
  const assigned = assignTasks([["a", "b"], ["c"]], ["two", "one"], ["a", "b", "c"].map(topic));
  const spelled = (member) => assigned.get(member).map((place) => place.topic + place.partition);
  expect([spelled("one"), spelled("two")]).toEqual([
    ["a0", "b0", "c0"],
    ["a1", "b1", "c1"],
  ]);
});
