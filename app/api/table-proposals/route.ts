import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.proposeTable, ({ weir, body }) => weir.tables.propose(body));
