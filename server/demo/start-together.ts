import type { Stoppable } from "./types";

type Starts<Servers> = {
  [Index in keyof Servers]: (signal: AbortSignal) => Promise<Servers[Index]>;
};

/** Starts servers side by side. When one fails the rest are stopped, and its error is thrown. */
export async function startTogether<Servers extends Pick<Stoppable, "stop">[]>(
  starts: [...Starts<Servers>],
  outerSignal?: AbortSignal,
): Promise<Servers> {
  const failure = new AbortController();
  const signal = outerSignal ? AbortSignal.any([outerSignal, failure.signal]) : failure.signal;
  const stopTheRest = (error: unknown) => {
    failure.abort(error);
    return null;
  };
  const servers: (Servers[number] | null)[] = await Promise.all(
    starts.map((start) => start(signal).catch(stopTheRest)),
  );
  if (!signal.aborted) return servers as Servers;

  await Promise.all(servers.map((server) => server?.stop()));
  throw signal.reason;
}
