import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const GET = route(endpoints.listTopics, async ({ weir }) => ({
  topics: await weir.topics.list(),
}));

export const POST = route(endpoints.createTopic, ({ weir, body }) => weir.topics.create(body));
