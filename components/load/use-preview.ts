import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useDebounced } from "@/components/ui/use-debounced";
import { previewQuery } from "@/lib/queries/tables";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Preview } from "@/lib/schemas/preview";
import { previewedPartOf } from "./draft";

const TYPING_PAUSE_MS = 350;

export interface PreviewState {
  /** The last one that succeeded, so that the form stays usable while a choice is wrong. */
  preview: Preview | undefined;
  error: Error | null;
  /** The preview is that of the spec as it is now. Nothing may be created from any other. */
  isCurrent: boolean;
  sampleAgain: () => void;
}

/** Follows a spec as it is edited. Null previews nothing. */
export function usePreview(spec: JobSpec | null, isNewTable = false): PreviewState {
  // The same spec has another preview once its table is created.
  const asked = spec && JSON.stringify({ spec: previewedPartOf(spec), isNewTable });
  const settled = useDebounced(asked, TYPING_PAUSE_MS);
  const query = useQuery(previewQuery(settled));
  const [preview, setPreview] = useState(query.data);
  if (query.data && query.data !== preview) setPreview(query.data);

  return {
    preview: spec ? preview : undefined,
    error: spec ? query.error : null,
    isCurrent: asked === settled && query.isSuccess && !query.isFetching,
    sampleAgain: () => void query.refetch(),
  };
}
