import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getJob, ({ weir, params }) => weir.jobs.describe(params.name));

export const PUT = route(endpoints.editJob, ({ weir, params, body }) =>
  weir.jobs.edit(params.name, body),
);

export const DELETE = route(endpoints.deleteJob, async ({ weir, params }) => {
  await weir.jobs.delete(params.name);
  return { deleted: params.name };
});
