import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listDeadLetters, ({ weir, params, query }) =>
  weir.repair.deadLetters(params.name, query.group),
);
