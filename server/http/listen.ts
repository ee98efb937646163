import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { messageOf, STATUS_BY_KIND, WeirError } from "@/lib/errors";
import { PACKAGE_ROOT } from "@/server/package-info";
import { isLoopback, refusalOf, SECURITY_HEADERS } from "./guard";

export interface ListenOptions {
  host: string;
  port: number;
  /** Try the following ports when this one is taken. */
  stepOverBusyPorts: boolean;
  /** The workers' token. */
  token: string;
}

export interface Listening {
  /** Always on loopback, where everything is served. */
  url: string;
  /** Where other machines reach the workers' routes, if they do. */
  openAt: string | null;
  close(): void;
}

const PORTS_TO_TRY = 50;
const EVERY_ADDRESS = ["0.0.0.0", "::"];

/** Serves the pages and the API behind the guard, and returns once they answer. */
export async function listen(options: ListenOptions): Promise<Listening> {
  const handle = await guardedHandler(options.token);
  const main = await bind(handle, options);
  const servers = [main];
  const close = () => {
    for (const server of servers) server.close().closeAllConnections();
  };

  const { address, family, port } = main.address() as AddressInfo;
  const url = `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
  if (isLoopback(address)) return { url, openAt: null, close };
  const onLoopback = { url: `http://127.0.0.1:${port}`, close };
  if (EVERY_ADDRESS.includes(address))
    return { ...onLoopback, openAt: `http://${hostname()}:${port}` };
  // Only callers on loopback get the pages, so there must be a way in from there.
  servers.push(await bind(handle, { host: "127.0.0.1", port, stepOverBusyPorts: false }));
  return { ...onLoopback, openAt: url };
}

async function guardedHandler(token: string): Promise<RequestListener> {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next takes over a server's upgrade requests, past the guard; this one never listens.
  const app = next({ dir: PACKAGE_ROOT, dev: false, quiet: true, httpServer: createServer() });
  await app.prepare();
  const handle = app.getRequestHandler();

  return (request, response) => {
    response.setHeaders(SECURITY_HEADERS);
    const refusal = refusalOf(request, token);
    if (refusal === null) return void handle(request, response);
    const { kind, message } = refusal;
    response.writeHead(STATUS_BY_KIND[kind], { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { kind, message } }));
  };
}

async function bind(
  handle: RequestListener,
  { host, port, stepOverBusyPorts }: Omit<ListenOptions, "token">,
): Promise<Server> {
  const server = createServer(handle);
  // Longer than a quiet worker's pause, so that its connection is not closed as it reports.
  server.keepAliveTimeout = 65_000;
  for (let candidate = port; ; candidate++) {
    try {
      await once(server.listen(candidate, host), "listening");
      return server;
    } catch (cause) {
      const isBusy = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (isBusy && stepOverBusyPorts && candidate < port + PORTS_TO_TRY) continue;
      const problem = isBusy
        ? "it is in use. Choose another port with --port"
        : `${messageOf(cause)}. Check that --host is an address of this machine, and --port`;
      throw new WeirError("conflict", `Weir cannot listen on ${host}:${candidate}: ${problem}.`, {
        cause,
      });
    }
  }
}
