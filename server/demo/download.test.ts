import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { ownDataDir } from "@/test/support/own-servers";
import { cached } from "./cache";
import { cacheDir } from "./cache-dir";
import { downloadArchive } from "./download";
import { digest, localSite, releaseArchive } from "./download-site.fixture";
import { freePort } from "./ports";

vi.mock("./cache-dir", () => ({ cacheDir: vi.fn(), runsAsRoot: () => false }));
beforeEach(() => {
  cacheDir.mockReturnValue(ownDataDir());
});

const program = randomBytes(1_000_000);
const archive = await releaseArchive({ "bin/tool": program });
const checksum = { algorithm: "sha256", hex: digest("sha256", archive) };
const half = archive.subarray(0, archive.length / 2);

const sized = (response) => response.writeHead(200, { "content-length": archive.length });
const whole = (_request, response) => sized(response).end(archive);
const install = (url, options) =>
  cached("tool", (dir) => downloadArchive({ label: "Tool", url, report() {}, ...options }, dir));

function expectNothingKept() {
  expect(readdirSync(cacheDir(), { recursive: true })).toEqual(["unfinished"]);
}

test("an archive is unpacked into the cache with progress, and downloaded once", async () => {
  const handle = vi.fn(whole);
  const url = await localSite(handle);
  const lines = [];

  const home = await install(url, { checksum, report: (line) => lines.push(line) });
  await install(url);

  expect(readdirSync(home)).toEqual(["bin"]);
  expect(readFileSync(join(home, "bin/tool")).equals(program)).toBe(true);
  expect(lines).toContain("Downloading Tool: 50% of 1 MB");
  expect(lines.slice(-2)).toEqual(["Downloading Tool: 100% of 1 MB", "Unpacking Tool"]);
  expect(new Set(lines).size).toBe(lines.length);
  expect(handle).toHaveBeenCalledOnce();
});

test("two downloads at once give one whole entry", async () => {
  const url = await localSite(whole);
  const [first, second] = await Promise.all([install(url), install(url)]);
  expect(second).toBe(first);
  expect(readFileSync(join(first, "bin/tool")).equals(program)).toBe(true);
});

test("an archive that does not match its checksum is refused", async () => {
  const wrong = { algorithm: "sha256", hex: digest("sha256", half) };
  await expect(install(await localSite(whole), { checksum: wrong })).rejects.toThrow(
    /does not match its published checksum/,
  );
  expectNothingKept();
});

test("an interrupted download is not used, and the next try starts afresh", async () => {
  const url = await localSite((_request, response) => {
    sized(response).write(half, () => response.destroy());
  });
  await expect(install(url)).rejects.toThrow(/Cannot download Tool/);
  expectNothingKept();

  const home = await install(await localSite(whole));
  expect(readFileSync(join(home, "bin/tool")).equals(program)).toBe(true);
});

test("half an archive is refused even with no size or checksum to go by", async () => {
  const url = await localSite((_request, response) => response.end(half));
  await expect(install(url)).rejects.toThrow(/Cannot unpack Tool/);
  expectNothingKept();
});

test("a download that stalls is given up", async () => {
  const url = await localSite((_request, response) => sized(response).write(half));
  await expect(install(url, { stallAfterMs: 200 })).rejects.toThrow(/nothing arrived for 0.2 s/);
  expectNothingKept();
});

test("a slow download may take longer than the stall limit", async () => {
  const url = await localSite(async (_request, response) => {
    for (let start = 0; start < archive.length; start += 70_000) {
      response.write(archive.subarray(start, start + 70_000));
      await sleep(100);
    }
    response.end();
  });
  const home = await install(url, { checksum, stallAfterMs: 1000 });
  expect(readdirSync(home)).toEqual(["bin"]);
});

test("an abort ends the download with the caller's reason", async () => {
  const url = await localSite((_request, response) => sized(response).write(half));
  const stop = new AbortController();
  const reason = new Error("Ctrl-C");
  await expect(
    install(url, { signal: stop.signal, report: () => stop.abort(reason) }),
  ).rejects.toBe(reason);
  expectNothingKept();
});

test("a missing file and an unreachable site are named", async () => {
  const empty = await localSite((_request, response) => response.writeHead(404).end());
  await expect(install(empty)).rejects.toThrow(`from ${empty} (the server answered 404)`);
  await expect(install(`http://127.0.0.1:${await freePort()}`)).rejects.toThrow(/ECONNREFUSED/);
});
