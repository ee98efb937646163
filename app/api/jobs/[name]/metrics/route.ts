import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getJobMetrics, ({ weir, params }) =>
  weir.jobs.metrics(params.name),
);
