import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getTimeline, ({ weir, params }) => ({
  events: weir.jobs.timeline(params.name),
}));
