import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getPosition, ({ weir, params }) =>
  weir.repair.position(params.name),
);

export const POST = route(endpoints.movePosition, ({ weir, params, body }) =>
  weir.repair.move(params.name, body),
);
