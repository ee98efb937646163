import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.previewRedrive, ({ weir, params, body }) =>
  weir.repair.previewRedrive(params.name, body),
);
