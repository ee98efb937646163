import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listReloads, ({ weir, params }) => ({
  reloads: weir.audit.reloads(params.name),
}));

export const POST = route(endpoints.startReload, ({ weir, params, body }) =>
  weir.audit.startReload(params.name, body),
);
