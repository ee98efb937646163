import { z } from "zod";
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
} from "zod-openapi";
import { type ErrorKind, STATUS_BY_KIND } from "@/lib/errors";
import manifest from "@/package.json";
import type { Endpoint } from "./endpoint";
import { endpoints } from "./endpoints";

const Failure = z
  .object({
    error: z.object({
      kind: z.enum(Object.keys(STATUS_BY_KIND) as ErrorKind[]),
      message: z.string().describe("The cause and the remedy."),
    }),
  })
  .meta({ id: "Failure" });

export function openApiDocument() {
  const paths: ZodOpenApiPathsObject = {};
  for (const [id, endpoint] of Object.entries(endpoints)) {
    paths[endpoint.path] = {
      ...paths[endpoint.path],
      [endpoint.method.toLowerCase()]: operationOf(id, endpoint),
    };
  }
  return createDocument({
    openapi: "3.1.0",
    info: { title: "Weir", version: manifest.version, description: manifest.description },
    paths,
    components: { securitySchemes: { workerToken: { type: "http", scheme: "bearer" } } },
  });
}

function operationOf(operationId: string, endpoint: Endpoint): ZodOpenApiOperationObject {
  const pathNames = [...endpoint.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  const replyTypes = endpoint.downloads ?? [
    endpoint.streams ? "application/x-ndjson" : "application/json",
  ];
  return {
    operationId,
    summary: endpoint.summary,
    security: endpoint.forWorkers && [{ workerToken: [] }],
    requestParams: {
      path: z.object(Object.fromEntries(pathNames.map((name) => [name, z.string()]))),
      query: endpoint.query ?? z.object({}),
    },
    requestBody: endpoint.body && {
      required: true,
      content: { "application/json": { schema: endpoint.body } },
    },
    responses: {
      200: {
        description: endpoint.streams ? "One of these on each line" : "Success",
        content: Object.fromEntries(replyTypes.map((type) => [type, { schema: endpoint.reply }])),
      },
      default: { description: "Failure", content: { "application/json": { schema: Failure } } },
    },
  };
}
