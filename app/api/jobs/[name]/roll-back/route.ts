import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.rollBackJob, ({ weir, params, body }) =>
  weir.jobs.rollBack(params.name, body),
);
