import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.reportWork, ({ weir, body }) => {
  weir.workers.receive(body);
  return {};
});
