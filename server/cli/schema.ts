import { jobFileSchema } from "@/lib/job-files/json-schema";
import { say } from "./command";

export async function schema(): Promise<void> {
  say(JSON.stringify(jobFileSchema(), null, 2));
}
