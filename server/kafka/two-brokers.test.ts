import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startKafka } from "@/server/demo/kafka";
import { listTopics } from "@/server/topics/list-topics";
import {
  closing,
  failureOf,
  numbered,
  openFeed,
  recordsFor,
  takeCount,
  valuesOf,
} from "@/test/support/kafka";
import { ownDataDir, ownKafka } from "@/test/support/own-servers";
import { createTopic, describeOneTopic, testConnection } from "./admin";
import { Cluster } from "./cluster";
import { listOffsets } from "./offsets";
import { Producer } from "./producer";
import { Reader } from "./reader";

/** Starts broker 2, in the cluster whose controller is `first`. */
async function addBroker(first) {
  const setting = (file, name) =>
    readFileSync(join(first.dataDir, "kafka", file), "utf8").match(`(?:^|\n)${name}=(.*)`)[1];
  const dataDir = ownDataDir();
  const logs = join(dataDir, "kafka", "data");
  mkdirSync(logs, { recursive: true });
  const clusterId = setting("data/meta.properties", "cluster.id");
  writeFileSync(join(logs, "meta.properties"), `version=1\nnode.id=2\ncluster.id=${clusterId}\n`);
  const second = await startKafka({
    dataDir,
    report() {},
    properties: (ports) => ({
      "process.roles": "broker",
      "node.id": 2,
      listeners: `PLAINTEXT://127.0.0.1:${ports.broker}`,
      "controller.quorum.voters": setting("server.properties", "controller.quorum.voters"),
    }),
  });
  onTestFinished(() => second.kill());
  return second;
}

test("when a broker leaves, its partitions are followed or named as offline", async () => {
  // Long enough that a busy machine does not get a broker fenced.
  const first = await ownKafka({ "broker.session.timeout.ms": 20_000 });
  const second = await addBroker(first);
  // The only address given is the one that goes away.
  const cluster = closing(new Cluster({ brokers: second.brokers }, { clientId: "weir-test" }));
  await expect.poll(() => testConnection(cluster), { timeout: 20_000 }).toEqual({ brokers: 2 });
  const create = async (name, replicas) => {
    await createTopic(cluster, { name, partitions: 2, replicas });
    const topic = await describeOneTopic(cluster, name);
    return { ...topic, onSecond: topic.partitions.findIndex(({ leader }) => leader === 2) };
  };
  const [copied, single] = [await create("copied", 2), await create("single", 1)];
  const producer = new Producer(cluster);
  const reader = closing(new Reader(cluster));
  const feed = openFeed(reader, copied, copied.onSecond);

  let hasLeft = false;
  const leaving = second.stop().then(() => (hasLeft = true));
  let sent = 0;
  const read = [];
  for (let afterwards = 0; afterwards < 3; afterwards += Number(hasLeft)) {
    await producer.send(recordsFor(copied, [`${sent++}`], copied.onSecond));
    read.push(...valuesOf(await takeCount(feed, 1)));
  }
  await leaving;
  expect(read).toEqual(numbered(sent));

  const partitions = [single.onSecond, 1 - single.onSecond].map((partition) => ({
    topic: single.name,
    partition,
  }));
  expect(await listOffsets(cluster, partitions, "end")).toEqual([null, 0]);
  expect(await listTopics(cluster)).toMatchObject([
    { name: "copied", recordsAtMost: `${sent}` },
    { name: "single", recordsAtMost: null },
  ]);
  expect(await failureOf(openFeed(reader, single, single.onSecond).ready())).toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining(`partition ${single.onSecond} of topic "single"`),
  });
}, 120_000);
