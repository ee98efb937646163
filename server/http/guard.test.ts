import { expect, test } from "vitest";
import { refusalOf } from "./guard";

const TOKEN = "a-token-of-the-workers";
const authorization = `Bearer ${TOKEN}`;
const ELSEWHERE = "192.0.2.7";

function verdict(remoteAddress, request, headers = {}) {
  const [method, url] = request.split(" ");
  const caller = {
    method,
    url,
    socket: { remoteAddress },
    headers: { host: "localhost:3000", ...headers },
  };
  return refusalOf(caller, TOKEN)?.kind ?? "served";
}

test.each(["127.0.0.1", "127.0.1.1", "::1", "::ffff:127.0.0.1"])(
  "%s is served the pages",
  (address) => {
    expect(verdict(address, "GET /jobs")).toBe("served");
  },
);

test.each([ELSEWHERE, `::ffff:${ELSEWHERE}`, "2001:db8::1", undefined])(
  "%s is not, whatever its headers claim",
  (address) => {
    const claims = { authorization, "x-forwarded-for": "127.0.0.1", "x-real-ip": "127.0.0.1" };
    expect(verdict(address, "GET /jobs", claims)).toBe("forbidden");
  },
);

test.each([
  "GET /api/workers/setup",
  "GET /api/workers/orders?after=1",
  "POST /api/workers/reports",
])("%s is served to anyone with the token, and nobody without", (request) => {
  for (const address of [ELSEWHERE, "127.0.0.1"]) {
    expect(verdict(address, request, { authorization, host: "weir.example" })).toBe("served");
    expect(verdict(address, request)).toBe("unauthorized");
    expect(verdict(address, request, { authorization: `${authorization}x` })).toBe("unauthorized");
    expect(verdict(address, request, { authorization, origin: "https://other.example" })).toBe(
      "forbidden",
    );
  }
});

test.each([
  "GET /api/workers",
  "POST /api/sql",
  "DELETE /api/workers/orders",
  "GET /api/workers/orders/../../jobs",
  "GET /api/workers/orders/%2e%2e/%2e%2e/jobs",
  "GET /api/jobs?/api/workers/orders",
])("the token does not open %s to another machine", (request) => {
  expect(verdict(ELSEWHERE, request, { authorization })).toBe("forbidden");
});
