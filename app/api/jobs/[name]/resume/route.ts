import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.resumeJob, ({ weir, params }) => weir.jobs.resume(params.name));
