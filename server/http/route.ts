import type { z } from "zod";
import type { Endpoint, PathParameters, Reply } from "@/lib/api/endpoint";
import { type ErrorKind, isWeirError, messageOf, STATUS_BY_KIND, WeirError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { tokenRefusal } from "./guard";
import { services } from "./service-access";
import type { Services } from "./services";

const MAX_BODY_BYTES = 64 * 2 ** 20;

interface Call<E extends Endpoint> {
  weir: Services;
  params: PathParameters<E>;
  query: z.output<E["query"]>;
  body: z.output<E["body"]>;
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
}

type Result<E extends Endpoint> = E extends { streams: true }
  ? AsyncIterable<Reply<E>[]>
  : E extends { downloads: readonly string[] }
    ? File
    : Reply<E>;

/** Makes a Next route handler that parses, authorises, calls one operation and replies. */
export function route<E extends Endpoint>(
  endpoint: E,
  handle: (call: Call<E>) => Result<E> | Promise<Result<E>>,
) {
  return async (request: Request, context: { params: Promise<unknown> }): Promise<Response> => {
    const weir = services();
    try {
      // Again, for a path that the guard did not recognise and Next did.
      const refusal =
        endpoint.forWorkers && tokenRefusal(request.headers.get("authorization"), weir.workerToken);
      if (refusal) throw refusal;
      const search = Object.fromEntries(new URL(request.url).searchParams);
      const call = {
        weir,
        params: await context.params,
        query: endpoint.query && parseInput(endpoint.query, search, "The query"),
        body: endpoint.body && parseInput(endpoint.body, await readJson(request), "The request"),
        signal: request.signal,
      };
      const result = await handle(call as Call<E>);
      if (result instanceof File) return fileReply(result);
      return endpoint.streams
        ? linesReply(result as AsyncIterable<unknown[]>)
        : Response.json(result);
    } catch (error) {
      if (isWeirError(error)) return failureReply(error.kind, error.message);
      if (!request.signal.aborted)
        weir.log.error({ err: error, path: endpoint.path }, "request failed");
      return failureReply("internal", "Weir failed unexpectedly. Its log has the cause.");
    }
  };
}

/** For paths under /api that no route serves, so that they too fail in the API's own form. */
export function noSuchRoute(request: Request): Response {
  const { pathname } = new URL(request.url);
  return failureReply(
    "not-found",
    `There is no ${request.method} ${pathname}. See /api/openapi.json.`,
  );
}

function failureReply(kind: ErrorKind, message: string): Response {
  return Response.json({ error: { kind, message } }, { status: STATUS_BY_KIND[kind] });
}

function fileReply(file: File): Response {
  const disposition = `attachment; filename="${encodeURIComponent(file.name)}"`;
  return new Response(file, { headers: { "content-disposition": disposition } });
}

async function readJson(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) {
      throw new WeirError(
        "too-large",
        `A request holds up to ${MAX_BODY_BYTES / 2 ** 20} MB. Send it in parts.`,
      );
    }
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new WeirError(
      "invalid",
      `The request's body must be JSON in UTF-8 (${messageOf(error)}).`,
    );
  }
}

/** Pulled as the caller reads, so a slow caller holds back the source instead of filling memory. */
function linesReply(groups: AsyncIterable<unknown[]>): Response {
  const iterator = groups[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else
        controller.enqueue(Buffer.from(value.map((line) => `${JSON.stringify(line)}\n`).join("")));
    },
    async cancel() {
      await iterator.return?.();
    },
  });
  return new Response(body, {
    headers: { "content-type": "application/x-ndjson", "cache-control": "no-store, no-transform" },
  });
}
