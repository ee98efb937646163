import type { JobContext } from "@/server/jobs/job-context";
import { listDeadLetters } from "./list-dead-letters";

export function repairOperations(context: JobContext) {
  return { deadLetters: (name: string) => listDeadLetters(context, name) };
}
