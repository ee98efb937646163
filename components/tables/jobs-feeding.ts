import { isTableNamed } from "@/lib/queries/tables";
import type { Job } from "@/lib/schemas/jobs";
import type { TableSummary } from "@/lib/schemas/tables";

export const jobsFeeding = (table: TableSummary, jobs: Job[]) =>
  jobs.filter((job) => isTableNamed(table, job.table));
