import { expect, test } from "vitest";
import { freePort } from "@/server/demo/ports";
import { testConnection } from "@/server/kafka/admin";
import { Cluster } from "@/server/kafka/cluster";
import { closing, failureOf } from "@/test/support/kafka";
import { listen } from "@/test/support/kafka-proxy";
import { servers } from "@/test/support/servers";
import { FrameSplitter } from "./frames";

const clusterAt = (...brokers) => closing(new Cluster({ brokers }, { clientId: "weir-test" }));

test("a dead address fails at once and is named; a live one after it is used", async () => {
  const dead = `127.0.0.1:${await freePort()}`;
  const startedAt = performance.now();
  expect(await failureOf(testConnection(clusterAt(dead)))).toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining(`Cannot reach Kafka at ${dead} (connection refused)`),
  });
  expect(performance.now() - startedAt).toBeLessThan(2000);
  expect(await testConnection(clusterAt(dead, ...servers.kafka.brokers))).toEqual({ brokers: 1 });
});

test.each([
  ["does not speak Kafka's protocol", (socket) => socket.write("HTTP/1.1 400 Bad Request\r\n\r\n")],
  ["hung up at once", (socket) => socket.once("data", () => socket.end())],
  ["did not answer in time", () => {}],
])("another kind of server %s", async (message, onSocket) => {
  expect(await failureOf(testConnection(clusterAt(await listen(onSocket))))).toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining(message),
  });
});

test.each(["localhost", "localhost:99999", "kafka://ann:canary-77@localhost:9092", ""])(
  "%j is refused as an address",
  (address) => {
    expect(() => clusterAt(address)).toThrow(/^(?!.*canary).*host:port/);
  },
);

test("a closed cluster opens nothing more", async () => {
  const cluster = clusterAt(...servers.kafka.brokers);
  await testConnection(cluster);
  cluster.close();
  expect((await failureOf(testConnection(cluster))).message).toMatch(/has closed/);
});

test("frames are found wherever the stream is cut", () => {
  const stream = Buffer.from("\0\0\0\x05first\0\0\0\x06second", "latin1");
  for (let size = 1; size <= stream.length; size++) {
    const frames = [];
    const splitter = new FrameSplitter({
      acceptSize: () => true,
      onFrame: (frame) => frames.push(frame.toString()),
    });
    for (let at = 0; at < stream.length; at += size) splitter.push(stream.subarray(at, at + size));
    expect(frames).toEqual(["first", "second"]);
  }
});
