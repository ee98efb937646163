import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listWorkers, ({ weir }) => ({ workers: weir.workers.list() }));
