import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startKafka } from "@/server/demo/kafka";
import { freePort } from "@/server/demo/ports";
import {
  closing,
  EVERYTHING,
  failureOf,
  newMember,
  newTopic,
  openFeed,
  readAll,
  recordsFor,
  sendValues,
  takeCount,
  valuesOf,
} from "@/test/support/kafka";
import { confluent, confluentTest } from "@/test/support/kafka-confluent";
import { loseFirstProduceReply } from "@/test/support/kafka-proxy";
import { uniqueName } from "@/test/support/servers";
import { describeTopics, testConnection } from "./admin";
import { Cluster } from "./cluster";
import { fetchCommitted } from "./groups";
import { Producer } from "./producer";
import { FindCoordinator } from "./protocol/cluster-requests";
import { Reader } from "./reader";

// What the shared broker cannot show: logins, TLS, odd listeners, compaction and a crash.

const PASSWORD = 't"e;s,t=\\1 canary-77';
const LOGIN_LIFETIME_MS = 2000;
const dataDir = mkdtempSync(join(tmpdir(), "weir-test-"));
const [sasl, secure, misadvertised, closed, proxied, proxy] = await Promise.all(
  Array.from({ length: 6 }, freePort),
);
const at = (port) => `127.0.0.1:${port}`;
let certificate;
let broker;
let cluster;

function makeCertificate() {
  const [key, cert] = [join(dataDir, "key.pem"), join(dataDir, "cert.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=weir-test".split(" ");
  const options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request, ...options], { stdio: "ignore" });
  return { key: readFileSync(key, "utf8"), cert: readFileSync(cert, "utf8") };
}

function properties({ broker, controller }) {
  const listeners = (ports) => Object.entries(ports).map(([name, port]) => `${name}://${at(port)}`);
  const direct = { PLAINTEXT: broker, CONTROLLER: controller, SASL: sasl, SECURE: secure };
  const modules = "org.apache.kafka.common.security";
  const quoted = JSON.stringify(PASSWORD);
  const plain = `${modules}.plain.PlainLoginModule required user_ann=${quoted} user_guest="guest";`;
  const scram = `${modules}.scram.ScramLoginModule required;`;
  return {
    listeners: listeners({ ...direct, WRONG: misadvertised, PROXIED: proxied }).join(),
    "advertised.listeners": listeners({ ...direct, WRONG: closed, PROXIED: proxy }).join(),
    "listener.security.protocol.map":
      "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL:SASL_PLAINTEXT,SECURE:SSL,WRONG:PLAINTEXT,PROXIED:PLAINTEXT",
    "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
    "listener.name.sasl.plain.sasl.jaas.config": plain,
    "listener.name.sasl.scram-sha-256.sasl.jaas.config": scram,
    "listener.name.sasl.scram-sha-512.sasl.jaas.config": scram,
    "connections.max.reauth.ms": LOGIN_LIFETIME_MS,
    "ssl.keystore.type": "PEM",
    "ssl.keystore.key": certificate.key,
    "ssl.keystore.certificate.chain": certificate.cert,
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "super.users": "User:ANONYMOUS;User:ann",
    "auto.create.topics.enable": true,
    "log.cleaner.backoff.ms": 100,
  };
}

const start = () => startKafka({ dataDir, report() {}, properties });
const clientOf = (settings) => new Cluster(settings, { clientId: "weir-test" });
const connect = (port, settings) => closing(clientOf({ brokers: [at(port)], ...settings }));
const login = (mechanism, password = PASSWORD, username = "ann") => ({
  sasl: { mechanism, username, password },
});

async function expectFailure(promise, kind, message) {
  const error = await failureOf(promise);
  expect({ kind: error.kind, message: error.message }).toEqual({
    kind,
    message: expect.stringContaining(message),
  });
  expect(`${error.message} ${error.cause}`).not.toContain("canary");
}

beforeAll(async () => {
  certificate = makeCertificate();
  broker = await start();
  cluster = clientOf({ brokers: broker.brokers });
});

afterAll(async () => {
  cluster?.close();
  await broker?.kill();
  rmSync(dataDir, { recursive: true, force: true });
});

test("looking and sending create no topic, even where the broker would", async () => {
  const name = uniqueName("absent");
  await expectFailure(describeTopics(cluster, [name]), "not-found", name);
  await expectFailure(sendValues(cluster, { name }, ["a"]), "not-found", name);
  // The controller works in order, so by now it would have created the other.
  await newTopic(cluster);
  expect((await describeTopics(cluster)).map((topic) => topic.name)).not.toContain(name);
});

test("an unreachable advertised address is named", async () => {
  const topic = await newTopic(cluster);
  const misled = connect(misadvertised);
  const message = `Kafka broker 1 advertises ${at(closed)}, which Weir cannot reach`;

  await expectFailure(testConnection(misled), "unavailable", message);
  await expectFailure(sendValues(misled, topic, ["a"]), "unavailable", message);
  await expectFailure(openFeed(closing(new Reader(misled)), topic).ready(), "unavailable", message);
});

confluentTest("each SASL mechanism logs in, and refuses a wrong password", async () => {
  const brokers = broker.brokers.join();
  await confluent("add_scram_user", { brokers, username: "ann", password: PASSWORD });
  for (const mechanism of ["plain", "scram-sha-256", "scram-sha-512"]) {
    const attempt = (password) => testConnection(connect(sasl, login(mechanism, password)));
    await expect.poll(() => attempt(PASSWORD), { timeout: 10_000 }).toEqual({ brokers: 1 });
    await expectFailure(attempt("canary-78"), "refused", 'refused the login of "ann"');
  }
});

test("a login that expires is renewed", async () => {
  const topic = await newTopic(cluster);
  const client = connect(sasl, login("plain"));
  const producer = new Producer(client);
  const anyGroup = { key: "any", keyType: 0 };
  const feed = openFeed(closing(new Reader(client)), topic);

  for (const value of ["before", "after"]) {
    if (value === "after") await sleep(LOGIN_LIFETIME_MS + 100);
    // Unlike the calls below, this one is not retried if the broker hangs up.
    await client.shared.to({ host: "127.0.0.1", port: sasl }).send(FindCoordinator, anyGroup);
    await producer.send(recordsFor(topic, [value]));
    expect(valuesOf(await takeCount(feed, 1))).toEqual([value]);
  }
});

test("a missing or needless login is explained, as are missing rights", async () => {
  await expectFailure(testConnection(connect(sasl)), "unavailable", "requires a SASL login");
  await expectFailure(testConnection(connect(proxied, login("plain"))), "refused", "takes no SASL");
  const topic = await newTopic(cluster);
  const guest = connect(sasl, login("plain", "guest", "guest"));
  await expectFailure(describeTopics(guest, [topic.name]), "refused", "ACLs");
  await expectFailure(fetchCommitted(guest, "any"), "refused", "ACLs");
});

test("TLS works with its CA, and each way of getting it wrong is explained", async () => {
  const trusting = { tls: { ca: certificate.cert } };
  expect(await testConnection(connect(secure, trusting))).toEqual({ brokers: 1 });
  await expectFailure(testConnection(connect(secure, { tls: {} })), "refused", "certificate");
  await expectFailure(testConnection(connect(secure)), "unavailable", "expects TLS");
  await expectFailure(testConnection(connect(proxied, trusting)), "unavailable", "turn TLS off");
});

test("a batch whose acknowledgement is lost is sent again and stored once", async () => {
  const topic = await newTopic(cluster);
  const seen = await loseFirstProduceReply({ port: proxy, brokerPort: proxied });

  const landed = await sendValues(connect(proxy), topic, ["a", "b"]);
  expect(seen.produceRequests).toBe(2);
  expect(landed.map(({ offset }) => offset)).toEqual([0, 1]);
  expect(valuesOf(await readAll(cluster, topic))).toEqual(["a", "b"]);
});

confluentTest("a fetch that ends in an empty compacted batch moves on", async () => {
  const topic = await newTopic(cluster, 1, {
    "cleanup.policy": "compact",
    "segment.ms": "1",
    "min.cleanable.dirty.ratio": "0",
  });
  // Compaction keeps the header of each idempotent producer's last batch.
  for (const [key, value] of ["k1", "k2", "z3"]) {
    await confluent("write", {
      brokers: broker.brokers.join(),
      topic: topic.name,
      records: [{ key, value }],
      config: { "enable.idempotence": true, "linger.ms": 0 },
    });
  }
  const values = async () => valuesOf(await readAll(cluster, topic));
  await expect.poll(values, { timeout: 30_000 }).toEqual(["2", "3"]);

  // A buffer this small fetches one batch at a time.
  const feed = openFeed(closing(new Reader(cluster, { maxBufferedBytes: 10 })), topic);
  await feed.ready();
  expect(feed.take(EVERYTHING)).toEqual({ records: [], bytes: 0, nextOffset: 1 });
  expect(valuesOf(await takeCount(feed, 2))).toEqual(["2", "3"]);
});

test("reader, producer and member carry on after the broker crashes", async () => {
  const topic = await newTopic(cluster);
  const group = uniqueName("group");
  const member = newMember(cluster, group, topic);
  const producer = new Producer(cluster);
  const feed = openFeed(closing(new Reader(cluster)), topic);
  const position = [{ topic: topic.name, partition: 0, offset: 2, metadata: "" }];
  await producer.send(recordsFor(topic, ["a", "b"]));
  await takeCount(feed, 2);
  await (await member.join()).commit(position);
  const leaver = newMember(cluster, uniqueName("group"), topic);
  await leaver.join();

  await broker.kill();
  await expectFailure(feed.ready(), "unavailable", "Kafka");
  await expectFailure(producer.send(recordsFor(topic, ["never"])), "unavailable", "Kafka");
  await expectFailure(member.join(), "unavailable", "Kafka");
  expect(await Promise.race([leaver.leave(), sleep(2000, "slow")])).toBeUndefined();

  broker = await start();
  await producer.send(recordsFor(topic, ["c"]));
  await feed.ready().catch(() => feed.ready());
  expect(feed.take(EVERYTHING).records).toMatchObject([{ offset: 2, value: Buffer.from("c") }]);
  expect((await member.join()).partitions).toHaveLength(1);
  expect(await fetchCommitted(cluster, group)).toEqual(position);
}, 120_000);
