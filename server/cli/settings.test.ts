import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownDataDir } from "@/test/support/own-servers";
import { loadSettings } from "./settings";

function fileWith(text) {
  const path = join(ownDataDir(), "weir.yaml");
  writeFileSync(path, text);
  return path;
}

test("a flag beats a variable, which beats the file", async () => {
  const file = fileWith("\uFEFFport: 1\r\nworkers: 2\r\nkafkaBrokers:\r\n  - a:1\r\n");
  const settings = await loadSettings({ port: "3" }, { WEIR_PORT: "2", WEIR_WORKERS: "4" }, file);
  expect(settings).toMatchObject({ port: 3, workers: 4, kafkaBrokers: ["a:1"], host: "127.0.0.1" });
});

test("brokers are taken as people paste them", async () => {
  const settings = await loadSettings(
    {},
    { WEIR_KAFKA_BROKERS: " PLAINTEXT://a:9092, [::1]:9093," },
  );
  expect(settings.kafkaBrokers).toEqual(["a:9092", "[::1]:9093"]);
});

test.each([
  [{ WEIR_KAFKA_BROKER: "a:1" }, "", /WEIR_KAFKA_BROKER is not a setting/],
  [{ WEIR_KAFKA_BROKERS: "localhost" }, "", /WEIR_KAFKA_BROKERS is not valid.*host:port/],
  [{ WEIR_PORT: "http" }, "", /WEIR_PORT is not valid/],
  [
    { WEIR_DATABASE_URL: "http://crate:canary-77@localhost:4200" },
    "",
    /postgres:\/\/user:password/,
  ],
  [{}, "prot: 1", /`prot` is not a known key/],
  [{}, "kafkaPassword: canary-77: x", /line 1/],
])("%j %s is refused with the cause and no secret", async (env, yaml, message) => {
  const failure = await loadSettings({}, env, fileWith(yaml)).catch((error) => error);
  expect(failure.message).toMatch(message);
  expect(failure.message).not.toContain("canary");
});
