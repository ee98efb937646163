import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, WeirError } from "@/lib/errors";
import { cached } from "./cache";
import { downloadArchive } from "./download";
import { succeeds } from "./run-command";
import type { Progress } from "./types";

const VERSION = "6.4.3";

const RELEASE_BY_PLATFORM: Record<string, string> = {
  "linux-x64": "x64_linux",
  "linux-arm64": "aarch64_linux",
  "darwin-x64": "x64_mac",
  // There is no release for Apple silicon; Rosetta runs the Intel one.
  "darwin-arm64": "x64_mac",
};

/** CrateDB's folder: CRATEDB_HOME, else the cache, filled from the official tarball. */
export async function findCrateDb(
  progress: Progress,
): Promise<{ home: string } | { missing: string }> {
  const { CRATEDB_HOME } = process.env;
  if (CRATEDB_HOME) {
    if (existsSync(join(CRATEDB_HOME, "bin", "crate"))) return { home: resolve(CRATEDB_HOME) };
    throw new WeirError(
      "invalid",
      `CRATEDB_HOME is ${CRATEDB_HOME}, which has no bin/crate. Point it at an unpacked CrateDB, or unset it.`,
    );
  }

  try {
    return { home: await cached(`cratedb-${VERSION}`, (dir) => downloadCrateDb(dir, progress)) };
  } catch (error) {
    progress.signal?.throwIfAborted();
    return { missing: messageOf(error) };
  }
}

async function downloadCrateDb(dir: string, progress: Progress): Promise<void> {
  const platform = `${process.platform}-${process.arch}`;
  const release = RELEASE_BY_PLATFORM[platform];
  if (!release) throw new WeirError("unavailable", `CrateDB has no release for ${platform}.`);
  if (platform === "darwin-arm64" && !(await succeeds("arch", ["-x86_64", "/usr/bin/true"]))) {
    throw new WeirError(
      "unavailable",
      "CrateDB needs Rosetta on Apple silicon. Install it with `softwareupdate --install-rosetta`.",
    );
  }

  // No checksum is published beside it; HTTPS and gzip's own check cover the download.
  const url = `https://cdn.crate.io/downloads/releases/cratedb/${release}/crate-${VERSION}.tar.gz`;
  await downloadArchive({ ...progress, label: `CrateDB ${VERSION}`, url }, dir);
}
