import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { failureOf, newMember, newTopic, sharedCluster } from "@/test/support/kafka";
import { confluent, confluentTest, foreignConsumer } from "@/test/support/kafka-confluent";
import { uniqueName } from "@/test/support/servers";
import { addPartitions } from "./admin";
import { isMembershipLost } from "./errors";
import {
  commitWithoutMember,
  deleteGroup,
  describeGroup,
  fetchCommitted,
  removeMembers,
} from "./groups";

const cluster = sharedCluster();
/** The shortest that a broker accepts by default. */
const sessionTimeoutMs = 6000;

async function setUp(options) {
  const topic = await newTopic(cluster, 2);
  const group = uniqueName("group");
  const another = () => newMember(cluster, group, topic, options);
  const member = another();
  const position = (offset) => [{ topic: topic.name, partition: 0, offset, metadata: "né" }];
  return { topic, group, member, another, position, membership: await member.join() };
}

const revocationOf = ({ revoked }) => revoked.aborted || once(revoked, "abort");

test("a rebalance waits for a drain longer than the session, and its commit counts", async () => {
  const { group, member, membership, another, position } = await setUp({ sessionTimeoutMs });
  expect(membership.partitions).toHaveLength(2);
  const arriving = another().join();
  await revocationOf(membership);

  const drain = sleep(sessionTimeoutMs + 500, "drained");
  expect(await Promise.race([arriving, drain])).toBe("drained");
  expect(membership.holdsLease()).toBe(true);
  await membership.commit(position(5));
  const shares = await Promise.all([member.join(), arriving]);

  expect(shares.map(({ partitions }) => partitions.map((one) => one.partition)).sort()).toEqual([
    [0],
    [1],
  ]);
  expect(membership.holdsLease()).toBe(false);
  expect(isMembershipLost(await failureOf(membership.commit(position(6))))).toBe(true);
  expect(shares[0].holdsLease()).toBe(true);
  expect(await fetchCommitted(cluster, group)).toEqual(position(5));
});

test("a drain that overruns the rebalance loses its lease before the partitions move", async () => {
  const { membership, another } = await setUp({ rebalanceTimeoutMs: 2500 });
  const successor = await another().join();

  expect(successor.partitions).toHaveLength(2);
  expect(membership.holdsLease()).toBe(false);
});

test("a frozen member knows that its lease is over before any timer has run", async () => {
  const { member, membership } = await setUp({ sessionTimeoutMs });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sessionTimeoutMs);

  expect(membership.holdsLease()).toBe(false);
  expect(membership.revoked.aborted).toBe(true);
  expect((await member.join()).holdsLease()).toBe(true);
});

test("an evicted member is told, cannot commit, and can join again", async () => {
  const { group, member, membership, position } = await setUp();
  await removeMembers(cluster, group, [membership.memberId, "never-existed"]);
  await revocationOf(membership);

  expect(membership.holdsLease()).toBe(false);
  expect(isMembershipLost(await failureOf(membership.commit(position(1))))).toBe(true);
  expect((await member.join()).memberId).not.toBe(membership.memberId);
});

test("added partitions are noticed and assigned", async () => {
  const { topic, member, membership } = await setUp();
  await addPartitions(cluster, topic.name, 3);
  await revocationOf(membership);

  expect(membership.holdsLease()).toBe(true);
  const next = await member.join();
  expect(next.partitions).toHaveLength(3);
  expect(next.topics[0].partitions).toHaveLength(3);
});

test("a waiting join can be abandoned, and leaves no seat behind", async () => {
  const { group, another } = await setUp();
  const seats = async () => (await describeGroup(cluster, group)).members.length;
  const late = another();
  const giveUp = new AbortController();
  const joining = failureOf(late.join(giveUp.signal));
  await expect.poll(seats).toBe(2);

  giveUp.abort(new Error("Shutting down"));
  expect((await joining).message).toBe("Shutting down");
  await late.leave();
  expect(await seats()).toBe(1);
});

test("a group is moved or deleted only when it has no members", async () => {
  const { group, member, position } = await setUp();
  const conflict = { kind: "conflict" };
  expect(await failureOf(deleteGroup(cluster, group))).toMatchObject(conflict);
  expect(await failureOf(commitWithoutMember(cluster, group, position(1)))).toMatchObject(conflict);

  await member.leave();
  await commitWithoutMember(cluster, group, position(2 ** 40));
  expect(await fetchCommitted(cluster, group)).toEqual(position(2 ** 40));
  await deleteGroup(cluster, group);
  await deleteGroup(cluster, group);
  expect(await fetchCommitted(cluster, group)).toEqual([]);
  expect(await describeGroup(cluster, group)).toEqual({ state: "Dead", members: [] });
});

test("joining for a missing topic fails without making a group", async () => {
  const group = uniqueName("group");
  const error = await failureOf(newMember(cluster, group, { name: "no-such-topic" }).join());
  expect(error.kind).toBe("not-found");
  expect((await describeGroup(cluster, group)).state).toBe("Dead");
});

confluentTest("other tools can show who has which partitions", async () => {
  const { group, membership } = await setUp();
  expect(await confluent("group_assignments", { group })).toEqual({
    [membership.memberId]: membership.partitions,
  });
});

for (const protocol of ["classic", "consumer"]) {
  confluentTest(`a stranger's live group is described, and not joined (${protocol})`, async () => {
    const topic = await newTopic(cluster, 2);
    const group = uniqueName("group");
    await foreignConsumer({ group, topic: topic.name, protocol });

    expect(await failureOf(newMember(cluster, group, topic).join())).toMatchObject({
      kind: "conflict",
      message: expect.stringContaining("Another application"),
    });
    expect((await describeGroup(cluster, group)).members).toMatchObject([{ clientId: "stranger" }]);
  });
}
