import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf, WeirError } from "@/lib/errors";
import { cached } from "./cache";
import { cacheDir } from "./cache-dir";
import { downloadArchive, downloadText } from "./download";
import { runCommand, succeeds } from "./run-command";
import type { Progress } from "./types";

const VERSION = "4.4.0";
const LABEL = `Kafka ${VERSION}`;
const CACHE_ENTRY = `kafka-${VERSION}`;

// The first is faster, but holds only current releases.
const APACHE_SITES = ["https://downloads.apache.org", "https://archive.apache.org/dist"];

// The broker, and the logger that Apache's own tarball has beside it.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>weir</groupId>
  <artifactId>local-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j-impl</artifactId>
      <version>2.25.5</version>
    </dependency>
  </dependencies>
</project>
`;

/** A folder with Kafka's jars in `libs`: KAFKA_HOME, else the cache, filled by Maven or Apache. */
export async function findKafka(progress: Progress): Promise<string> {
  const { KAFKA_HOME } = process.env;
  if (KAFKA_HOME) {
    if (existsSync(join(KAFKA_HOME, "libs"))) return resolve(KAFKA_HOME);
    throw new WeirError(
      "invalid",
      `KAFKA_HOME is ${KAFKA_HOME}, which has no libs folder. Point it at an unpacked Kafka 4, or unset it.`,
    );
  }
  if (existsSync(join(cacheDir(), CACHE_ENTRY))) return join(cacheDir(), CACHE_ENTRY);

  const sources = APACHE_SITES.map((site) => (dir: string) => fromApache(site, dir, progress));
  if (await succeeds("mvn", ["--version"])) sources.unshift((dir) => fromMaven(dir, progress));

  const failures: unknown[] = [];
  for (const source of sources) {
    try {
      return await cached(CACHE_ENTRY, source);
    } catch (error) {
      progress.signal?.throwIfAborted();
      failures.push(error);
    }
  }
  throw new WeirError(
    "unavailable",
    `${messageOf(failures.at(-1))} Or set KAFKA_HOME to an unpacked Kafka 4.`,
    { cause: new AggregateError(failures, failures.map(messageOf).join(" ")) },
  );
}

async function fromMaven(dir: string, { report, signal }: Progress): Promise<void> {
  report(`Fetching ${LABEL} with Maven (about 45 MB)`);
  await writeFile(join(dir, "pom.xml"), POM);
  await runCommand(
    "mvn",
    [
      "--batch-mode",
      "--quiet",
      "--strict-checksums",
      "org.apache.maven.plugins:maven-dependency-plugin:3.10.0:copy-dependencies",
      "-DincludeScope=runtime",
      "-DoutputDirectory=libs",
    ],
    { cwd: dir, signal },
  );
}

async function fromApache(site: string, dir: string, progress: Progress): Promise<void> {
  const url = `${site}/kafka/${VERSION}/kafka_2.13-${VERSION}.tgz`;
  const published = await downloadText({ ...progress, label: LABEL, url: `${url}.sha512` });
  // The file reads "kafka_2.13-4.4.0.tgz: 00722AB0 A6B954E0 …", over several lines.
  const hex = published.slice(published.indexOf(":") + 1).replace(/\s/g, "");
  await downloadArchive(
    { ...progress, label: LABEL, url, checksum: { algorithm: "sha512", hex } },
    dir,
  );
}
