import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.verifyJob, ({ weir, params, query, signal }) =>
  weir.audit.verify(params.name, query, signal),
);
