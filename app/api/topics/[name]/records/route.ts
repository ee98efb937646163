import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.printRecords, ({ weir, params, query, signal }) =>
  weir.topics.print(params.name, query, signal),
);

export const POST = route(endpoints.produceRecords, ({ weir, params, body }) =>
  weir.topics.produce(params.name, body),
);
