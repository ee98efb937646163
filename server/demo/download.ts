import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extract } from "tar";
import { messageOf, WeirError } from "@/lib/errors";
import type { Progress } from "./types";

const STALL_AFTER_MS = 30_000;
const REPORT_EVERY_BYTES_UNSIZED = 20_000_000;

type Source = {
  /** What the user is told is being downloaded. */
  label: string;
  url: string;
  signal?: AbortSignal;
  stallAfterMs?: number;
};

type Archive = Source &
  Progress & {
    checksum?: { algorithm: "sha256" | "sha512"; hex: string };
  };

/** Unpacks a .tar.gz into `dir`, without its top folder, once all of it has arrived intact. */
export async function downloadArchive(archive: Archive, dir: string): Promise<void> {
  const { label, url, checksum, report } = archive;
  const file = join(dir, ".download.tar.gz");
  const hash = createHash(checksum?.algorithm ?? "sha256");
  try {
    await pipeline(async function* () {
      for await (const chunk of download(archive, progressReporter(label, report))) {
        hash.update(chunk);
        yield chunk;
      }
    }, createWriteStream(file));
    if (checksum && hash.digest("hex") !== checksum.hex.toLowerCase()) {
      throw failure(archive, "it does not match its published checksum");
    }
    report(`Unpacking ${label}`);
    await extract({ file, cwd: dir, strip: 1, strict: true, preserveOwner: false }).catch(
      (cause) => {
        throw new WeirError(
          "unavailable",
          `Cannot unpack ${label} from ${url} (${messageOf(cause)}). Check the free disk space, then try again.`,
          { cause },
        );
      },
    );
  } finally {
    await rm(file, { force: true });
  }
}

/** A small document, such as a checksum or a list of releases. */
export async function downloadText(source: Source): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of download(source)) chunks.push(chunk);
  return Buffer.concat(chunks).toString("utf8");
}

async function* download(
  source: Source,
  onProgress?: (receivedBytes: number, totalBytes: number) => void,
): AsyncGenerator<Uint8Array> {
  const { url, signal, stallAfterMs = STALL_AFTER_MS } = source;
  const stall = new AbortController();
  const stallTimer = setTimeout(
    () => stall.abort(new Error(`nothing arrived for ${stallAfterMs / 1000} s`)),
    stallAfterMs,
  );
  try {
    const response = await fetch(url, {
      // A checksum is of the file as published, so no server may encode it again.
      headers: { "accept-encoding": "identity" },
      signal: AbortSignal.any(signal ? [stall.signal, signal] : [stall.signal]),
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);

    const totalBytes = Number(response.headers.get("content-length"));
    let receivedBytes = 0;
    for await (const chunk of response.body) {
      stallTimer.refresh();
      receivedBytes += chunk.length;
      onProgress?.(receivedBytes, totalBytes);
      yield chunk;
    }
  } catch (error) {
    signal?.throwIfAborted();
    // fetch says only "fetch failed"; what went wrong is in the cause.
    const detail = error instanceof Error && error.cause ? messageOf(error.cause) : "";
    throw failure(source, detail || messageOf(error), error);
  } finally {
    clearTimeout(stallTimer);
    stall.abort();
  }
}

function failure({ label, url }: Source, reason: string, cause?: unknown): WeirError {
  return new WeirError(
    "unavailable",
    `Cannot download ${label} from ${url} (${reason}). Check the network, then try again.`,
    { cause },
  );
}

/** Reports each tenth of a download, or each few megabytes when its size is unknown. */
function progressReporter(label: string, report: Progress["report"]) {
  const megabytes = (bytes: number) => Math.round(bytes / 1_000_000);
  let reportedStep = -1;
  return (receivedBytes: number, totalBytes: number) => {
    const step = Math.floor(
      totalBytes ? (receivedBytes * 10) / totalBytes : receivedBytes / REPORT_EVERY_BYTES_UNSIZED,
    );
    if (step === reportedStep) return;
    reportedStep = step;
    const amount = totalBytes
      ? `${step * 10}% of ${megabytes(totalBytes)} MB`
      : `${megabytes(receivedBytes)} MB`;
    report(`Downloading ${label}: ${amount}`);
  };
}
