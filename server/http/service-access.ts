import type { Services } from "./services";

// Next bundles route handlers apart from the custom server; only `globalThis` is common to both.
const KEY = Symbol.for("weir.services");
const shared = globalThis as { [KEY]?: Services };

export function publishServices(services: Services): void {
  shared[KEY] = services;
}

export function services(): Services {
  const published = shared[KEY];
  if (!published) throw new Error("The API runs only under `weir serve` or `weir demo`.");
  return published;
}
