import { ApiClient } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { isWeirError, WeirError } from "@/lib/errors";
import { Setup } from "@/lib/schemas/workers";

const ANSWER_WITHIN_MS = 20_000;

/** A client for the console at `url`, once it is known that a console answers there. */
export async function reachConsole(url: string): Promise<ApiClient> {
  const api = new ApiClient(url);
  await greet(url, async (signal) =>
    endpoints.health.reply.parse(await api.call(endpoints.health, { signal })),
  );
  return api;
}

export function askForSetup(url: string, api: ApiClient): Promise<Setup> {
  return greet(url, async (signal) => Setup.parse(await api.call(endpoints.getSetup, { signal })));
}

/** A first call, whose failure most likely means a wrong address or token. */
async function greet<T>(url: string, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  try {
    return await call(signal);
  } catch (cause) {
    if (isWeirError(cause) && cause.message.includes(new URL(url).origin)) throw cause;
    if (isWeirError(cause)) throw new WeirError(cause.kind, `${url} says: ${cause.message}`);
    const problem = signal.aborted
      ? `gave no answer in ${ANSWER_WITHIN_MS / 1000} s`
      : "answers, but not as a Weir console does";
    throw new WeirError("unavailable", `${url} ${problem}. Check the address in --console.`, {
      cause,
    });
  }
}
