import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.previewReload, ({ weir, params, query }) =>
  weir.audit.previewReload(params.name, query),
);
