import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.planJob, ({ weir, body }) => weir.jobs.plan(body));
