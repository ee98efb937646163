import { expect, onTestFinished, test } from "vitest";
import { WeirError } from "@/lib/errors";
import { JobSpec } from "@/lib/schemas/job-spec";
import { createLogger } from "@/server/logger";
import { JobMeter } from "@/server/runtime/job-meter";
import { Reporter } from "@/server/runtime/reporter";
import { JobStore } from "@/server/store/job-store";
import { openStore } from "@/server/store/store";
import { TimelineStore } from "@/server/store/timeline-store";
import { ownDataDir } from "@/test/support/own-servers";
import { WorkerBoard } from "./worker-board";

const log = createLogger("silent");

function setUp() {
  const store = openStore(ownDataDir());
  onTestFinished(store.close);
  const jobs = new JobStore(store);
  const timeline = new TimelineStore(store);
  const board = new WorkerBoard(jobs, timeline, log);
  jobs.add(
    JobSpec.parse({
      name: "a",
      source: { topics: ["t"] },
      destination: { type: "table", table: "t" },
    }),
  );

  function newWorker(id) {
    const meter = new JobMeter(log);
    const network = { loses: "nothing" };
    const call = async (_, { body }) => {
      if (network.loses !== "requests") board.receive(body);
      if (network.loses !== "nothing") throw new WeirError("unavailable", "No answer.");
    };
    const reporter = new Reporter({ id, console: { call }, log }, () => [
      { name: "a", runId: jobs.get("a").runId, ...meter.takeReport() },
    ]);
    const tell = (event) => {
      meter.note(event);
      return reporter.report();
    };
    return { meter, network, reporter, tell };
  }
  return {
    board,
    timeline,
    newWorker,
    messages: () => timeline.list("a").map(({ message }) => message),
  };
}

test.each(["requests", "replies"])("work and events count once when %s are lost", async (loses) => {
  const { board, newWorker, messages } = setUp();
  const { meter, network, reporter, tell } = newWorker("one");
  network.loses = loses;
  meter.batchCommitted(500, 1);
  await tell({ kind: "schema", message: "first" });
  await tell({ kind: "schema", message: "second" });
  network.loses = "nothing";
  await reporter.report();

  expect(messages()).toEqual(["second", "first"]);
  await expect.poll(() => board.historyOf("a").rowsPerSecond(), { timeout: 5000 }).toBe(100);
});

test("what two workers both saw shows once, and a field is flagged until it is back", async () => {
  const { timeline, newWorker, messages } = setUp();
  const workers = [newWorker("one"), newWorker("two")];
  const bothTell = (event) => Promise.all(workers.map(({ tell }) => tell(event)));
  const gone = { kind: "field-missing", field: "x", message: "gone" };

  await bothTell({ kind: "schema", message: "added" });
  await bothTell(gone);
  expect(timeline.missingFields("a")).toEqual(["x"]);
  await bothTell({ kind: "field-back", field: "x", message: "back" });
  expect(timeline.missingFields("a")).toEqual([]);
  await bothTell(gone);
  expect(messages()).toEqual(["gone", "back", "gone", "added"]);

  for (let n = 0; n < 1010; n++) timeline.add("a", { kind: "retention", message: `${n}` });
  expect(messages()).toHaveLength(1001);
  expect(timeline.missingFields("a")).toEqual(["x"]);
});
