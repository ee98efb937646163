import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getRowKey, ({ weir, params }) => weir.audit.rowKey(params.name));
