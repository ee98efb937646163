import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.redrive, ({ weir, params, body, signal }) =>
  weir.repair.redrive(params.name, body, signal),
);
