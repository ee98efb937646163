import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.applyJob, ({ weir, params, body }) =>
  weir.jobs.apply(params.name, body),
);
