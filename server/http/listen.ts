import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, STATUS_BY_KIND, WeirError } from "@/lib/errors";
import { PACKAGE_ROOT } from "@/server/package-info";
import { isLoopback, refusalOf, SECURITY_HEADERS } from "./guard";

export interface ListenOptions {
  host: string;
  port: number;
  /** Try the following ports when this one is taken. */
  stepOverBusyPorts: boolean;
}

const PORTS_TO_TRY = 50;

export function refuseOpenHost(host: string): void {
  if (isLoopback(host)) return;
  throw new WeirError(
    "invalid",
    `Weir has no sign-in, so it listens only on loopback, not on ${host}. Use 127.0.0.1, and reach it through an SSH tunnel.`,
  );
}

/** Serves the pages and the API behind the guard, and returns once they answer. */
export async function listen(options: ListenOptions): Promise<{ server: Server; url: string }> {
  refuseOpenHost(options.host);
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dir: PACKAGE_ROOT, dev: false, quiet: true });
  await app.prepare();
  const handle = app.getRequestHandler();

  const server = createServer((request, response) => {
    response.setHeaders(SECURITY_HEADERS);
    const message = refusalOf(request.method, request.headers);
    if (message === null) return void handle(request, response);
    response.writeHead(STATUS_BY_KIND.forbidden, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { kind: "forbidden", message } }));
  });
  // Longer than a quiet worker's pause, so that its connection is not closed as it reports.
  server.keepAliveTimeout = 65_000;
  await bind(server, options);

  const { address, family, port } = server.address() as AddressInfo;
  return { server, url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}` };
}

async function bind(
  server: Server,
  { host, port, stepOverBusyPorts }: ListenOptions,
): Promise<void> {
  for (let candidate = port; ; candidate++) {
    try {
      await once(server.listen(candidate, host), "listening");
      return;
    } catch (cause) {
      const isBusy = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (isBusy && stepOverBusyPorts && candidate < port + PORTS_TO_TRY) continue;
      const problem = isBusy ? "it is in use" : messageOf(cause);
      throw new WeirError(
        "conflict",
        `Weir cannot listen on ${host}:${candidate}: ${problem}. Choose another port with --port.`,
        { cause },
      );
    }
  }
}
