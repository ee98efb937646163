import type { z } from "zod";
import { type ErrorKind, messageOf, WeirError } from "@/lib/errors";
import type { Endpoint, PathParameters, Reply } from "./endpoint";

export type CallInput<E extends Endpoint> = (keyof PathParameters<E> extends never
  ? unknown
  : { params: PathParameters<E> }) &
  (E extends { query: z.ZodType } ? { query: z.input<E["query"]> } : unknown) &
  (E extends { body: z.ZodType } ? { body: z.input<E["body"]> } : unknown) & {
    signal?: AbortSignal;
  };

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
  signal?: AbortSignal;
}

/** A typed caller of a console's API. Failures are thrown as `WeirError`. */
export class ApiClient {
  constructor(
    private readonly baseUrl = "",
    private readonly token?: string,
  ) {}

  async call<E extends Endpoint>(endpoint: E, input: CallInput<E>): Promise<Reply<E>> {
    const response = await this.send(endpoint, input);
    return response.json();
  }

  /** Yields the lines of an NDJSON reply in the groups in which they arrive. */
  async *stream<E extends Endpoint & { streams: true }>(
    endpoint: E,
    input: CallInput<E>,
  ): AsyncGenerator<Reply<E>[]> {
    const response = await this.send(endpoint, input);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      const { done, value } = await reader.read();
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      yield lines.map((line) => JSON.parse(line));
    }
  }

  private async send(endpoint: Endpoint, input: AnyInput): Promise<Response> {
    const headers = new Headers();
    if (endpoint.body) headers.set("content-type", "application/json");
    if (this.token) headers.set("authorization", `Bearer ${this.token}`);

    const response = await fetch(this.baseUrl + pathOf(endpoint, input), {
      method: endpoint.method,
      headers,
      body: endpoint.body && JSON.stringify(input.body),
      signal: input.signal,
    }).catch((cause: unknown) => {
      if (input.signal?.aborted) throw cause;
      throw new WeirError("unavailable", this.silence(cause), { cause });
    });
    if (!response.ok) throw await failureOf(response);
    return response;
  }

  private silence(cause: unknown): string {
    if (!this.baseUrl) return "Weir does not answer. Check that it is still running.";
    // Node's own message is only "fetch failed".
    const detail = messageOf((cause as Error).cause ?? cause).trim() || "no connection";
    return `The console at ${this.baseUrl} does not answer (${detail}). Check the address, that it is running, and its WEIR_HOST.`;
  }
}

export function pathOf(endpoint: Endpoint, { params = {}, query = {} }: AnyInput): string {
  const path = endpoint.path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(params[name] ?? ""),
  );
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) search.set(name, String(value));
  }
  return search.size > 0 ? `${path}?${search}` : path;
}

async function failureOf(response: Response): Promise<WeirError> {
  const reply: { error?: { kind: ErrorKind; message: string } } | null = await response
    .json()
    .catch(() => ({}));
  return reply?.error?.kind
    ? new WeirError(reply.error.kind, reply.error.message)
    : new WeirError(
        "unavailable",
        `${new URL(response.url).origin} answered ${response.status}, and not as Weir does. Check the address, or try again shortly.`,
      );
}

/** The console that served this page. */
export const api = new ApiClient();
