import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listRevisions, ({ weir, params }) => ({
  revisions: weir.jobs.revisions(params.name),
}));
