import {
  DeadLetters,
  DeadLettersQuery,
  LetterSelection,
  Move,
  MovePlan,
  Position,
  RedrivePreview,
  RedrivePreviewRequest,
  RedriveProgress,
} from "@/lib/schemas/repair";
import type { Endpoint } from "./endpoint";

export const repairEndpoints = {
  listDeadLetters: {
    method: "GET",
    path: "/api/jobs/{name}/dead-letters",
    summary: "A job's dead letters, grouped by field and reason",
    query: DeadLettersQuery,
    reply: DeadLetters,
  },
  previewRedrive: {
    method: "POST",
    path: "/api/jobs/{name}/redrive/preview",
    summary: "Show what dead letters would become; changes nothing",
    body: RedrivePreviewRequest,
    reply: RedrivePreview,
  },
  redrive: {
    method: "POST",
    path: "/api/jobs/{name}/redrive",
    summary: "Try dead letters again; stops when the caller leaves",
    body: LetterSelection,
    reply: RedriveProgress,
    streams: true,
  },
  getPosition: {
    method: "GET",
    path: "/api/jobs/{name}/position",
    summary: "A job's position, beside what Kafka holds",
    reply: Position,
  },
  previewMove: {
    method: "POST",
    path: "/api/jobs/{name}/position/preview",
    summary: "Show the consequences of moving the position; changes nothing",
    body: Move,
    reply: MovePlan,
  },
  movePosition: {
    method: "POST",
    path: "/api/jobs/{name}/position",
    summary: "Rewind, skip, or go on from an expired position or a re-created topic",
    body: Move,
    reply: MovePlan,
  },
} as const satisfies Record<string, Endpoint>;
