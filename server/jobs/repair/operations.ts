import type { LetterSelection, Move, RedrivePreviewRequest } from "@/lib/schemas/repair";
import type { JobContext } from "@/server/jobs/job-context";
import { listDeadLetters } from "./list-dead-letters";
import { describePosition, movePosition, previewMove } from "./move-position";
import { previewRedrive } from "./preview-redrive";
import { startRedrive } from "./redrive";

export function repairOperations(context: JobContext) {
  return {
    deadLetters: (name: string, group: number | undefined) => listDeadLetters(context, name, group),
    previewRedrive: (name: string, request: RedrivePreviewRequest) =>
      previewRedrive(context, name, request),
    redrive: (name: string, selection: LetterSelection, signal: AbortSignal) =>
      startRedrive(context, name, selection, signal),
    position: (name: string) => describePosition(context, name),
    previewMove: (name: string, move: Move) => previewMove(context, name, move),
    move: (name: string, move: Move) => movePosition(context, name, move),
  };
}
