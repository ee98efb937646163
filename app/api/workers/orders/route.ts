import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getOrders, ({ weir, query, signal }) =>
  weir.workers.orders(query.after, signal),
);
