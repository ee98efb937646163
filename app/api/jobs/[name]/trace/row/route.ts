import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.traceRow, ({ weir, params, query, signal }) =>
  weir.audit.traceRow(params.name, query.key, signal),
);
