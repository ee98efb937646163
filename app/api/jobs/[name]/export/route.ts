import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.exportJob, ({ weir, params, query }) =>
  weir.jobs.export(params.name, query.format),
);
