import { expect, onTestFinished, test, vi } from "vitest";
import {
  failureOf,
  newMember,
  newTopic,
  numbered,
  readAll,
  recordsFor,
  sharedCluster,
  valuesOf,
} from "@/test/support/kafka";
import { confluent, confluentTest } from "@/test/support/kafka-confluent";
import { uniqueName } from "@/test/support/servers";
import { errorFor, isMembershipLost } from "./errors";
import { fetchCommitted, removeMembers } from "./groups";
import { Connection } from "./network/connection";
import { listOffsets } from "./offsets";
import { TransactionalProducer } from "./transactions";

const cluster = sharedCluster();

async function setUp() {
  const topic = await newTopic(cluster);
  const group = uniqueName("group");
  const member = await newMember(cluster, group, topic).join();
  const start = () => TransactionalProducer.start(cluster, group);
  return {
    topic,
    member,
    start,
    producer: await start(),
    work: (values, offset) => ({
      records: recordsFor(topic, values),
      offsets: [{ topic: topic.name, partition: 0, offset, metadata: "" }],
      member,
    }),
    position: async () =>
      (await fetchCommitted(cluster, group, { requireStable: true }))[0]?.offset,
    /** Markers are written a moment after a transaction ends. */
    async values() {
      const at = [{ topic: topic.name, partition: 0 }];
      const end = await listOffsets(cluster, at, "end");
      await expect
        .poll(async () => (await listOffsets(cluster, at, "stable"))[0] >= end[0])
        .toBe(true);
      return valuesOf(await readAll(cluster, topic));
    },
  };
}

/** Runs `replacement` in place of the next EndTxn, and gives it the real one to call. */
function interceptEnd(replacement) {
  const { send } = Connection.prototype;
  const spy = vi.spyOn(Connection.prototype, "send").mockImplementation(function (api, ...rest) {
    const real = () => send.call(this, api, ...rest);
    if (api.name !== "EndTxn") return real();
    spy.mockRestore();
    return replacement(real);
  });
  onTestFinished(() => spy.mockRestore());
}

test("back-to-back transactions commit records and position together", async () => {
  const { producer, work, position, values } = await setUp();
  for (let n = 0; n < 20; n++) {
    await producer.commit(work([`${n}`], n + 1));
    expect(await position()).toBe(n + 1);
  }
  await producer.commit(work([], 50));

  expect(await position()).toBe(50);
  expect(await values()).toEqual(numbered(20));
});

test("stable offsets wait for a partition's first, still pending commit", async () => {
  const { producer, work, position } = await setUp();
  let stable;
  interceptEnd(async (end) => {
    stable = position();
    await Promise.race([stable, new Promise((resolve) => setTimeout(resolve, 300))]);
    return end();
  });

  await producer.commit(work(["a"], 7));
  expect(await stable).toBe(7);
});

test("an evicted member's transaction is refused and aborted", async () => {
  const { producer, member, work, position, values } = await setUp();
  await producer.commit(work(["kept"], 1));
  await removeMembers(cluster, member.group, [member.memberId]);

  expect(isMembershipLost(await failureOf(producer.commit(work(["lost"], 2))))).toBe(true);
  expect(await position()).toBe(1);
  expect(await values()).toEqual(["kept"]);
});

test("a successor aborts the open transaction, and cannot be fenced back", async () => {
  const { producer, start, work, position, values } = await setUp();
  let successor;
  interceptEnd(async (end) => {
    successor = await start();
    return end();
  });
  expect(isMembershipLost(await failureOf(producer.commit(work(["zombie"], 1))))).toBe(true);

  const third = await start();
  expect(isMembershipLost(await failureOf(successor.commit(work(["zombie"], 2))))).toBe(true);
  await third.commit(work(["rightful"], 3));
  expect(await position()).toBe(3);
  expect(await values()).toEqual(["rightful"]);
});

test("work whose outcome is unknown cannot be committed a second time", async () => {
  const { producer, work, position, values } = await setUp();
  interceptEnd(async (end) => {
    await end();
    throw errorFor(7, "the transaction");
  });

  expect(await failureOf(producer.commit(work(["once"], 1)))).toMatchObject({
    kind: "unavailable",
  });
  expect(isMembershipLost(await failureOf(producer.commit(work(["once"], 1))))).toBe(true);
  expect(await position()).toBe(1);
  expect(await values()).toEqual(["once"]);
});

confluentTest(
  "librdkafka sees a failed transaction as aborted, and the next as committed",
  async () => {
    const { topic, producer, work, values } = await setUp();
    const error = await failureOf(producer.commit(work(["aborted", "x".repeat(2e6)], 1)));
    expect(error.kind).toBe("too-large");
    await producer.commit(work(["committed"], 1));
    expect(await values()).toEqual(["committed"]);

    const read = async (isolation) =>
      (await confluent("read", { topic: topic.name, isolation })).map(({ value }) => value);
    expect(await read("read_committed")).toEqual(["committed"]);
    expect(await read("read_uncommitted")).toEqual(["aborted", "committed"]);
  },
);
