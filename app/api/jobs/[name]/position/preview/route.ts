import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.previewMove, ({ weir, params, body }) =>
  weir.repair.previewMove(params.name, body),
);
