import { endpoints } from "@/lib/api/endpoints";
import { route } from "@/server/http/route";

export const POST = route(endpoints.previewJob, ({ weir, body }) => weir.tables.preview(body));
