import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listDeadLetters, async ({ weir, params }) => ({
  deadLetters: await weir.repair.deadLetters(params.name),
}));
