import { endpoints } from "@/lib/api/endpoints";
import { jobFileSchema } from "@/lib/job-files/json-schema";
import { route } from "@/server/http/route";

export const GET = route(endpoints.getJobSchema, jobFileSchema);
