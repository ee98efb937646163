import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listJobs, async ({ weir }) => ({
  jobs: await weir.jobs.list(),
}));

export const POST = route(endpoints.createJob, ({ weir, body }) => weir.jobs.create(body));
