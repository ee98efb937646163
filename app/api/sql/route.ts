import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.runSql, ({ weir, body, signal }) =>
  weir.tables.runSql(body, signal),
);
