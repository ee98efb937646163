import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ownDataDir } from "@/test/support/own-servers";
import { cacheDir } from "./cache-dir";
import { digest, releaseArchive, replaceWeb } from "./download-site.fixture";
import { findCrateDb } from "./find-cratedb";
import { findJava } from "./find-java";
import { findKafka } from "./find-kafka";

vi.mock("./cache-dir", () => ({ cacheDir: vi.fn(), runsAsRoot: () => false }));

const progress = { report() {} };
let onlyFolderOnPath;

beforeEach(() => {
  cacheDir.mockReturnValue(ownDataDir());
  onlyFolderOnPath = ownDataDir();
  vi.stubEnv("PATH", onlyFolderOnPath);
  for (const name of ["JAVA_HOME", "KAFKA_HOME", "CRATEDB_HOME"]) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

function putOnPath(name, script) {
  writeFileSync(join(onlyFolderOnPath, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

const KAFKA_URL = "https://archive.apache.org/dist/kafka/4.4.0/kafka_2.13-4.4.0.tgz";
const kafkaArchive = await releaseArchive({ "libs/kafka.jar": "jar" });

function apacheChecksumOf(bytes) {
  const words = digest("sha512", bytes).toUpperCase().match(/.{8}/g);
  return `kafka_2.13-4.4.0.tgz: ${words.slice(0, 6).join(" ")}\n    ${words.slice(6).join(" ")}\n`;
}

test("Kafka comes from Apache's archive when Maven and the download site fail", async () => {
  putOnPath("mvn", 'test "$1" = --version');
  await replaceWeb({
    [KAFKA_URL]: kafkaArchive,
    [`${KAFKA_URL}.sha512`]: apacheChecksumOf(kafkaArchive),
  });
  expect(readFileSync(join(await findKafka(progress), "libs/kafka.jar"), "utf8")).toBe("jar");
});

test("a Kafka tarball must match Apache's checksum", async () => {
  await replaceWeb({
    [KAFKA_URL]: kafkaArchive,
    [`${KAFKA_URL}.sha512`]: apacheChecksumOf(Buffer.from("another file")),
  });
  await expect(findKafka(progress)).rejects.toThrow(/published checksum.*KAFKA_HOME/);
});

test("a wrong KAFKA_HOME or CRATEDB_HOME is an error, not a reason to download", async () => {
  await replaceWeb({});
  vi.stubEnv("KAFKA_HOME", onlyFolderOnPath);
  vi.stubEnv("CRATEDB_HOME", onlyFolderOnPath);
  await expect(findKafka(progress)).rejects.toThrow(/KAFKA_HOME is .* no libs folder/);
  await expect(findCrateDb(progress)).rejects.toThrow(/CRATEDB_HOME is .* no bin\/crate/);
});

test("CrateDB is missing while its site fails, and is downloaded once it answers", async () => {
  putOnPath("arch", "true");
  const pages = {};
  await replaceWeb(pages);
  expect((await findCrateDb(progress)).missing).toMatch(/Cannot download CrateDB 6.4.3/);

  const archive = await releaseArchive({ "bin/crate": "script" });
  for (const platform of ["x64_linux", "aarch64_linux", "x64_mac"]) {
    pages[`https://cdn.crate.io/downloads/releases/cratedb/${platform}/crate-6.4.3.tar.gz`] =
      archive;
  }
  expect(existsSync(join((await findCrateDb(progress)).home, "bin/crate"))).toBe(true);
});

test("Java 17 on PATH is used as it is", async () => {
  await replaceWeb({});
  putOnPath("java", `echo 'openjdk version "17.0.15" 2025-04-15' >&2`);
  expect(await findJava(progress)).toBe("java");
});

test.for(["bin/java", "Contents/Home/bin/java"])(
  "an old Java is passed over for a Temurin runtime with %s",
  async (program) => {
    putOnPath("java", `echo 'java version "1.8.0_402"' >&2`);
    const archive = await releaseArchive({ [program]: "runtime" });
    const release = {
      link: "https://temurin.test/jre.tar.gz",
      checksum: digest("sha256", archive),
    };
    await replaceWeb({
      "https://api.adoptium.net/v3/assets/latest/21/hotspot": JSON.stringify([
        { binary: { package: release } },
      ]),
      [release.link]: archive,
    });
    expect(readFileSync(await findJava(progress), "utf8")).toBe("runtime");
  },
);

test("with no Java to be had, the error says what to install", async () => {
  await replaceWeb({});
  await expect(findJava(progress)).rejects.toThrow(/Kafka needs Java 17 or newer.*install Java/);
});
