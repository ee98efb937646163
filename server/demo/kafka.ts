import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, WeirError } from "@/lib/errors";
import { findJava } from "./find-java";
import { findKafka } from "./find-kafka";
import { LOOPBACK, startOnPorts } from "./ports";
import { runCommand } from "./run-command";
import { type ServerKind, startInFolder } from "./server-folder";
import { launchServer, serverEnvironment } from "./server-process";
import type { StartOptions, Stoppable } from "./types";

export type KafkaPorts = { broker: number; controller: number };
type Properties = Record<string, string | number | boolean>;

export type KafkaOptions = StartOptions & {
  /** Overrides broker settings. Give values as the broker should read them, unescaped. */
  properties?: Properties | ((ports: KafkaPorts) => Properties);
};

export type LocalKafka = Stoppable & { brokers: string[] };

const KAFKA: ServerKind = {
  name: "Kafka",
  folder: "kafka",
  stopSignal: "SIGTERM",
  killSignal: "SIGKILL",
  readyLine: /Kafka Server started/,
};

const LOGGING: Properties = {
  "appender.out.type": "Console",
  "appender.out.name": "out",
  "appender.out.layout.type": "PatternLayout",
  "appender.out.layout.pattern": "%d %p %c{1}: %m%n",
  "rootLogger.level": "warn",
  "rootLogger.appenderRef.out.ref": "out",
  "logger.ready.name": "kafka.server.KafkaRaftServer",
  "logger.ready.level": "info",
};

/** One Apache Kafka node, which is both broker and controller. */
export function startKafka(options: KafkaOptions): Promise<LocalKafka> {
  const { properties, report, signal } = options;
  return startInFolder(KAFKA, options, async (folder) => {
    const { dir } = folder;
    const java = await findJava(options);
    const libs = join(await findKafka(options), "libs", "*");
    const jvmArgs = ["-Xmx512m", "-Dlog4j2.configurationFile=log4j2.properties", "-cp", libs];

    report("Starting Kafka");
    await writeProperties(join(dir, "log4j2.properties"), LOGGING);
    return startOnPorts(dir, ["broker", "controller"], async (ports) => {
      await writeProperties(join(dir, "server.properties"), {
        ...brokerProperties(ports),
        ...(typeof properties === "function" ? properties(ports) : properties),
      });
      if (!existsSync(join(dir, "data", "meta.properties"))) {
        await formatStorage(java, jvmArgs, dir, signal);
      }
      const args = [...jvmArgs, "kafka.Kafka", "server.properties"];
      const server = await launchServer(folder, { command: java, args, cwd: dir, signal });
      return { ...server, brokers: [`${LOOPBACK}:${ports.broker}`] };
    });
  });
}

function brokerProperties({ broker, controller }: KafkaPorts): Properties {
  return {
    "process.roles": "broker,controller",
    "node.id": 1,
    listeners: `PLAINTEXT://${LOOPBACK}:${broker},CONTROLLER://${LOOPBACK}:${controller}`,
    "controller.listener.names": "CONTROLLER",
    // A static quorum keeps no address in its log, so the port may differ at the next start.
    "controller.quorum.voters": `1@${LOOPBACK}:${controller}`,
    "log.dirs": "data",
    "auto.create.topics.enable": false,
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    // After a crash the broker must wait for its own earlier session to expire.
    "broker.session.timeout.ms": 2000,
    "broker.heartbeat.interval.ms": 500,
  };
}

function writeProperties(file: string, properties: Properties): Promise<void> {
  // Java reads these files as Latin-1, with backslash escapes.
  const escaped = (value: string) =>
    value.replace(/[^ -~]|\\/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const lines = Object.entries(properties).map(([key, value]) => `${key}=${escaped(`${value}`)}\n`);
  return writeFile(file, lines.join(""), { mode: 0o600 });
}

async function formatStorage(java: string, jvmArgs: string[], dir: string, signal?: AbortSignal) {
  const clusterId = randomBytes(16).toString("base64url");
  const tool = ["kafka.tools.StorageTool", "format", `--cluster-id=${clusterId}`];
  try {
    await runCommand(java, [...jvmArgs, ...tool, "--config=server.properties"], {
      cwd: dir,
      env: serverEnvironment(),
      signal,
    });
  } catch (cause) {
    signal?.throwIfAborted();
    throw new WeirError(
      "unavailable",
      `Cannot prepare Kafka's storage (${messageOf(cause)}). Check ${join(dir, "server.properties")}, and KAFKA_HOME if it is set.`,
      { cause },
    );
  }
}
