import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { WeirError } from "@/lib/errors";
import { cached } from "./cache";
import { downloadArchive, downloadText } from "./download";
import { runCommand } from "./run-command";
import type { Progress } from "./types";

const OLDEST_JAVA = 17;
const TEMURIN_VERSION = 21;

const TemurinReleases = z.array(
  z.object({ binary: z.object({ package: z.object({ link: z.url(), checksum: z.hex() }) }) }),
);

/** A `java` that can run Kafka: from JAVA_HOME, else PATH, else a downloaded Temurin runtime. */
export async function findJava(progress: Progress): Promise<string> {
  const { JAVA_HOME } = process.env;
  for (const java of JAVA_HOME ? [join(JAVA_HOME, "bin", "java"), "java"] : ["java"]) {
    if ((await majorVersionOf(java)) >= OLDEST_JAVA) return java;
  }

  const home = await cached(`temurin-${TEMURIN_VERSION}`, (dir) => downloadTemurin(dir, progress));
  const macHome = join(home, "Contents", "Home");
  return join(existsSync(macHome) ? macHome : home, "bin", "java");
}

/** 0 when it does not run. Java 8 calls itself 1.8, which is too old either way. */
async function majorVersionOf(java: string): Promise<number> {
  const output = await runCommand(java, ["-version"]).catch(() => "");
  return Number(/version "(\d+)/.exec(output)?.[1] ?? 0);
}

async function downloadTemurin(dir: string, progress: Progress): Promise<void> {
  const label = `Java ${TEMURIN_VERSION}`;
  const query = new URLSearchParams({
    os: process.platform === "darwin" ? "mac" : process.platform,
    architecture: process.arch === "arm64" ? "aarch64" : process.arch,
    image_type: "jre",
    vendor: "eclipse",
  });
  const url = `https://api.adoptium.net/v3/assets/latest/${TEMURIN_VERSION}/hotspot?${query}`;
  try {
    const [release] = TemurinReleases.parse(
      JSON.parse(await downloadText({ label, url, signal: progress.signal })),
    );
    if (!release) throw new Error(`Temurin has no runtime for ${query}`);
    const { link, checksum } = release.binary.package;
    await downloadArchive(
      { ...progress, label, url: link, checksum: { algorithm: "sha256", hex: checksum } },
      dir,
    );
  } catch (cause) {
    progress.signal?.throwIfAborted();
    throw new WeirError(
      "unavailable",
      `Kafka needs Java ${OLDEST_JAVA} or newer, and none could be downloaded from api.adoptium.net. Check the network, or install Java and put it on PATH.`,
      { cause },
    );
  }
}
