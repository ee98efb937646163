import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { create } from "tar";
import { onTestFinished, vi } from "vitest";

/** A web server for one test. Returns its address. */
export async function localSite(handle: RequestListener): Promise<string> {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Serves these pages, by address without the query, in place of the web. The rest are 404. */
export async function replaceWeb(pages: Record<string, string | Buffer>): Promise<void> {
  const site = await localSite((request, response) => {
    const page = pages[`https:/${request.url}`];
    response.writeHead(page ? 200 : 404).end(page);
  });
  const realFetch = fetch;
  vi.stubGlobal("fetch", (url: string, init: RequestInit) => {
    const { host, pathname } = new URL(url);
    return realFetch(`${site}/${host}${pathname}`, init);
  });
  onTestFinished(() => {
    vi.unstubAllGlobals();
  });
}

/** A .tar.gz with these files under one top folder, as releases have. */
export async function releaseArchive(files: Record<string, string | Buffer>): Promise<Buffer> {
  const cwd = mkdtempSync(join(tmpdir(), "weir-archive-"));
  for (const [name, content] of Object.entries(files)) {
    const file = join(cwd, "release-1.0", name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o755 });
  }
  const archive = await create({ cwd, gzip: true }, ["release-1.0"]).concat();
  rmSync(cwd, { recursive: true });
  return archive;
}

export const digest = (algorithm: string, bytes: Buffer) =>
  createHash(algorithm).update(bytes).digest("hex");
