import type { IncomingHttpHeaders } from "node:http";

const LOOPBACK_NAME = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;

export const isLoopback = (host: string) => LOOPBACK_NAME.test(host);

/** Why a request must be refused, if another site's page could have sent it. */
export function refusalOf(method: string | undefined, headers: IncomingHttpHeaders): string | null {
  const { host = "", origin } = headers;
  // A site can point its own name at 127.0.0.1, and its pages would then share our origin.
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    return "Weir answers only under a loopback name. Open it as localhost or 127.0.0.1.";
  }

  const site = headers["sec-fetch-site"];
  const isFollowedLink = method === "GET" && headers["sec-fetch-dest"] === "document";
  const isForeign =
    (origin !== undefined && origin !== `http://${host}`) ||
    ((site === "cross-site" || site === "same-site") && !isFollowedLink);
  return isForeign
    ? "Weir does not take requests from other sites' pages. Open its own address."
    : null;
}

export const SECURITY_HEADERS = new Map([
  ["content-security-policy", "frame-ancestors 'none'"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
]);
