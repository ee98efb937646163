import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.pauseJob, ({ weir, params }) => weir.jobs.pause(params.name));
