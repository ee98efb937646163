import { z } from "zod";
import { JobSpec } from "@/lib/schemas/job-spec";
import { Job, JobEdit, JobMetrics } from "@/lib/schemas/jobs";
import { Preview } from "@/lib/schemas/preview";
import { NewRecords, PrintLine, PrintQuery, ProducedRecords } from "@/lib/schemas/records";
import { SqlRequest, SqlResult } from "@/lib/schemas/sql";
import { Status } from "@/lib/schemas/status";
import { NewTable, TableSummary } from "@/lib/schemas/tables";
import { JobEvent } from "@/lib/schemas/timeline";
import { NewTopic, TopicDetail, TopicSummary } from "@/lib/schemas/topics";
import { auditEndpoints } from "./audit-endpoints";
import type { Endpoint } from "./endpoint";
import { jobFileEndpoints } from "./job-file-endpoints";
import { repairEndpoints } from "./repair-endpoints";
import { workerEndpoints } from "./worker-endpoints";

const Deleted = z.object({ deleted: z.string() });

export const endpoints = {
  health: {
    method: "GET",
    path: "/api/health",
    summary: "Answers once the console serves",
    reply: z.object({ status: z.literal("ok") }),
  },
  status: {
    method: "GET",
    path: "/api/status",
    summary: "Test the connections",
    reply: Status,
  },

  listTopics: {
    method: "GET",
    path: "/api/topics",
    summary: "List topics",
    reply: z.object({ topics: z.array(TopicSummary) }),
  },
  createTopic: {
    method: "POST",
    path: "/api/topics",
    summary: "Create a topic",
    body: NewTopic,
    reply: TopicDetail,
  },
  getTopic: {
    method: "GET",
    path: "/api/topics/{name}",
    summary: "Describe a topic and its partitions",
    reply: TopicDetail,
  },
  deleteTopic: {
    method: "DELETE",
    path: "/api/topics/{name}",
    summary: "Delete a topic and its records",
    reply: Deleted,
  },
  printRecords: {
    method: "GET",
    path: "/api/topics/{name}/records",
    summary: "Read records without joining a group",
    query: PrintQuery,
    reply: PrintLine,
    streams: true,
  },
  produceRecords: {
    method: "POST",
    path: "/api/topics/{name}/records",
    summary: "Produce records",
    body: NewRecords,
    reply: ProducedRecords,
  },

  listTables: {
    method: "GET",
    path: "/api/tables",
    summary: "List tables with their columns",
    reply: z.object({ tables: z.array(TableSummary) }),
  },
  createTable: {
    method: "POST",
    path: "/api/tables",
    summary: "Create a table from DDL",
    body: NewTable,
    reply: TableSummary,
  },
  previewJob: {
    method: "POST",
    path: "/api/previews",
    summary: "Show what a job would do with a sample; creates nothing",
    body: JobSpec,
    reply: Preview,
  },
  runSql: {
    method: "POST",
    path: "/api/sql",
    summary: "Run one SQL statement",
    body: SqlRequest,
    reply: SqlResult,
  },

  listJobs: {
    method: "GET",
    path: "/api/jobs",
    summary: "List jobs",
    reply: z.object({ jobs: z.array(Job) }),
  },
  createJob: {
    method: "POST",
    path: "/api/jobs",
    summary: "Check a job and start it",
    body: JobSpec,
    reply: Job,
  },
  getJob: {
    method: "GET",
    path: "/api/jobs/{name}",
    summary: "A job's state, rate, lag and latency",
    reply: Job,
  },
  editJob: {
    method: "PUT",
    path: "/api/jobs/{name}",
    summary: "Replace a job's spec; it continues from its position",
    body: JobEdit,
    reply: Job,
  },
  deleteJob: {
    method: "DELETE",
    path: "/api/jobs/{name}",
    summary: "Delete a job and its position; its table and dead-letter topic stay",
    reply: Deleted,
  },
  pauseJob: {
    method: "POST",
    path: "/api/jobs/{name}/pause",
    summary: "Pause a job after its current batches",
    reply: Job,
  },
  resumeJob: {
    method: "POST",
    path: "/api/jobs/{name}/resume",
    summary: "Resume a paused or halted job",
    reply: Job,
  },
  getJobMetrics: {
    method: "GET",
    path: "/api/jobs/{name}/metrics",
    summary: "A job's recent rate, lag and latency, for charts",
    reply: JobMetrics,
  },
  getTimeline: {
    method: "GET",
    path: "/api/jobs/{name}/timeline",
    summary: "A job's newest 1,000 events, newest first",
    reply: z.object({ events: z.array(JobEvent) }),
  },
  ...jobFileEndpoints,
  ...repairEndpoints,
  ...auditEndpoints,
  ...workerEndpoints,
} as const satisfies Record<string, Endpoint>;
