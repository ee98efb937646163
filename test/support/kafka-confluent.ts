import { execFile } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished, test } from "vitest";
import { pythonWithKafka } from "./python";
import { servers } from "./servers";

const SCRIPT = fileURLToPath(new URL("kafka/confluent.py", import.meta.url));
const found = await pythonWithKafka();

/** A test that needs confluent-kafka, and is skipped with the reason where that cannot be had. */
export function confluentTest(title, body) {
  test(title, ({ skip }) => ("missing" in found ? skip(found.missing) : body()));
}

/** Runs one of confluent.py's commands to its end, and returns its result. */
export function confluent(command, options) {
  return new Promise((resolve, reject) => {
    launch(command, options, (error, output) =>
      error ? reject(error) : resolve(JSON.parse(output)),
    );
  });
}

/** Has a confluent-kafka consumer sit in the group until the running test ends. */
export async function foreignConsumer(options) {
  const child = launch("hold_group", options, () => {});
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  await Promise.race([
    once(child.stdout, "data"),
    exited.then(() => Promise.reject(new Error("The consumer exited before it joined"))),
  ]);
}

function launch(command, options, onExit) {
  const child = execFile(found.python, [SCRIPT, command], { maxBuffer: 2 ** 28 }, onExit);
  child.stdin.end(JSON.stringify({ brokers: servers.kafka.brokers.join(), ...options }));
  return child;
}
