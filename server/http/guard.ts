import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { Endpoint } from "@/lib/api/endpoint";
import { workerEndpoints } from "@/lib/api/worker-endpoints";
import { WeirError } from "@/lib/errors";

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|\[?::1\]?)$/i;

const WORKER_ROUTES = new Set(
  Object.values<Endpoint>(workerEndpoints)
    .filter(({ forWorkers }) => forWorkers)
    .map(({ method, path }) => `${method} ${path}`),
);

export const isLoopback = (host: string) => LOOPBACK.test(host);

export interface Caller {
  method?: string;
  url?: string;
  headers: IncomingHttpHeaders;
  socket: { remoteAddress?: string };
}

/** Why a request must be refused, if it must. Headers can claim any address, so the socket decides. */
export function refusalOf(caller: Caller, workerToken: string): WeirError | null {
  const { method, url = "", headers, socket } = caller;
  // By its exact spelling, so that no path can mean one route here and another to Next.
  if (WORKER_ROUTES.has(`${method} ${url.split("?")[0]}`)) {
    // Any name will do: a page that points its own at this machine does not have the token.
    return tokenRefusal(headers.authorization, workerToken) ?? siteRefusal(caller);
  }
  if (!isLoopback(socket.remoteAddress ?? "")) {
    return new WeirError(
      "forbidden",
      "Weir has no sign-in, so other machines reach only the workers' routes. Use it on its own machine, or through an SSH tunnel.",
    );
  }
  // A site can point its own name at 127.0.0.1, and its pages would then share our origin.
  if (!isLoopback((headers.host ?? "").replace(/:\d+$/, ""))) {
    return new WeirError(
      "forbidden",
      "Weir answers only under a loopback name. Open it as localhost or 127.0.0.1.",
    );
  }
  return siteRefusal(caller);
}

export function tokenRefusal(
  authorization: string | null | undefined,
  token: string,
): WeirError | null {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  if (timingSafeEqual(digest(authorization ?? ""), digest(`Bearer ${token}`))) return null;
  return new WeirError(
    "unauthorized",
    "The workers' token is missing or wrong. Set WEIR_WORKER_TOKEN to the console's own setting, or to the contents of worker-token in its data folder.",
  );
}

function siteRefusal({ method, headers }: Caller): WeirError | null {
  const { host, origin, "sec-fetch-site": site } = headers;
  const isFollowedLink = method === "GET" && headers["sec-fetch-dest"] === "document";
  const isForeign =
    (origin !== undefined && origin !== `http://${host}`) ||
    ((site === "cross-site" || site === "same-site") && !isFollowedLink);
  return isForeign
    ? new WeirError(
        "forbidden",
        "Weir does not take requests from other sites' pages. Open its own address.",
      )
    : null;
}

export const SECURITY_HEADERS = new Map([
  ["content-security-policy", "frame-ancestors 'none'"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
]);
