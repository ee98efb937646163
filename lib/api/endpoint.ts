import type { z } from "zod";

/** One declaration feeds the route's validation, the browser's client and the OpenAPI document. */
export interface Endpoint {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** In OpenAPI's form: `/api/jobs/{name}`. */
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  reply: z.ZodType;
  /** The reply is NDJSON, and `reply` describes one line. */
  streams?: true;
  /** The reply is a file to save, in one of these media types. */
  downloads?: readonly string[];
  /** Needs the workers' bearer token. */
  forWorkers?: true;
}

type ParameterNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParameterNames<Rest>
  : never;

export type PathParameters<E extends Endpoint> = Record<ParameterNames<E["path"]>, string>;

export type Reply<E extends Endpoint> = z.output<E["reply"]>;
