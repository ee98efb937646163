import type { JobContext } from "@/server/jobs/job-context";

export function auditOperations(_context: JobContext) {
  return {};
}
