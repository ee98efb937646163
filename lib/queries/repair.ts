import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { WeirError } from "@/lib/errors";
import type {
  LetterSelection,
  Move,
  RedrivePreviewRequest,
  RedriveProgress,
} from "@/lib/schemas/repair";
import { POLL_LIST_MS, POLL_LIVE_MS } from "./cadences";

/** Polled only until it is complete: new letters would push the rows from under the pointer. */
export const deadLettersQuery = (name: string, group: number | undefined) =>
  queryOptions({
    queryKey: ["job", name, "dead-letters", group],
    queryFn: ({ signal }) =>
      api.call(endpoints.listDeadLetters, { params: { name }, query: { group }, signal }),
    refetchInterval: ({ state }) => state.data?.isComplete === false && POLL_LIVE_MS,
    refetchOnWindowFocus: false,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const redrivePreviewQuery = (name: string, body: RedrivePreviewRequest) =>
  queryOptions({
    queryKey: ["redrive-preview", name, body],
    queryFn: ({ signal }) => api.call(endpoints.previewRedrive, { params: { name }, body, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export function useRedrive(name: string) {
  const client = useQueryClient();
  const [progress, setProgress] = useState<RedriveProgress | null>(null);
  const stopping = useRef<AbortController>(null);

  async function follow(body: LetterSelection) {
    setProgress(null);
    stopping.current = new AbortController();
    const { signal } = stopping.current;
    let last: RedriveProgress | undefined;
    try {
      for await (const lines of api.stream(endpoints.redrive, { params: { name }, body, signal })) {
        last = lines.at(-1) ?? last;
        setProgress(last ?? null);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!last) throw error;
    }
    if (last?.type === "failed") throw new WeirError("unavailable", last.message);
    if (last?.type !== "done")
      throw new WeirError("unavailable", "The redrive broke off. It is safe to repeat.");
  }

  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: follow,
    onSettled: () => client.invalidateQueries({ queryKey: ["job", name] }),
  });
  const stop = () => stopping.current?.abort();
  return { start: mutate, stop, isRunning: isPending, hasEnded: isSuccess, progress, error };
}
export type Redrive = ReturnType<typeof useRedrive>;

export const positionQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name, "position"],
    queryFn: ({ signal }) => api.call(endpoints.getPosition, { params: { name }, signal }),
    refetchInterval: POLL_LIST_MS,
  });

export const usePreviewMove = (name: string) =>
  useMutation({
    mutationFn: (body: Move) => api.call(endpoints.previewMove, { params: { name }, body }),
  });

export function useMovePosition(name: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: Move) => api.call(endpoints.movePosition, { params: { name }, body }),
    onSettled: () => client.invalidateQueries({ queryKey: ["job", name] }),
  });
}
