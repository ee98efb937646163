import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listTables, async ({ weir }) => ({
  tables: await weir.tables.list(),
}));

export const POST = route(endpoints.createTable, ({ weir, body }) => weir.tables.create(body.ddl));
