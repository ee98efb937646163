import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getTopic, ({ weir, params }) =>
  weir.topics.describe(params.name),
);

export const DELETE = route(endpoints.deleteTopic, async ({ weir, params }) => {
  await weir.topics.delete(params.name);
  return { deleted: params.name };
});
