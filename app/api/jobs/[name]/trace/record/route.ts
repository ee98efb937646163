import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.traceRecord, ({ weir, params, query, signal }) =>
  weir.audit.traceRecord(params.name, query, signal),
);
