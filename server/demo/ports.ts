import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { join } from "node:path";
import { z } from "zod";
import { kindOf, WeirError } from "@/lib/errors";
import { readSaved, save } from "./saved";

export const LOOPBACK = "127.0.0.1";

// Below the ports that systems hand to outgoing connections, one of which could
// otherwise take a server's port while it restarts.
const FIRST_PORT = 10_000;
const LAST_PORT = 19_999;
const START_ATTEMPTS = 4;

const SavedPorts = z.record(z.string(), z.number().int());
const handedOut = new Set<number>();

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once("error", () => resolve(false));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });
}

/** A loopback port that is free now, and that this process has not been given before. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < 1000; tries++) {
    const port = randomInt(FIRST_PORT, LAST_PORT + 1);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await isFree(port)) return port;
  }
  throw new WeirError(
    "unavailable",
    `Found no free port from ${FIRST_PORT} to ${LAST_PORT}. Check that ${LOOPBACK} can be listened on.`,
  );
}

/**
 * Calls `start` with one port per name: the folder's earlier ports where they are still free.
 * Another process can take a port before the server binds it; `start` then fails with a
 * conflict, and is called again with new ports.
 */
export async function startOnPorts<Name extends string, Server>(
  dir: string,
  names: readonly Name[],
  start: (ports: Record<Name, number>) => Promise<Server>,
): Promise<Server> {
  const file = join(dir, "ports.json");
  const saved = readSaved(file, SavedPorts) ?? {};
  for (let attempt = 1; ; attempt++) {
    const ports = await choosePorts(names, attempt === 1 ? saved : {});
    save(file, ports);
    try {
      return await start(ports);
    } catch (error) {
      if (kindOf(error) !== "conflict" || attempt === START_ATTEMPTS) throw error;
    }
  }
}

async function choosePorts<Name extends string>(
  names: readonly Name[],
  preferred: Record<string, number>,
): Promise<Record<Name, number>> {
  const ports = {} as Record<Name, number>;
  for (const name of names) {
    const port = preferred[name];
    ports[name] = port !== undefined && (await isFree(port)) ? port : await freePort();
  }
  return ports;
}
