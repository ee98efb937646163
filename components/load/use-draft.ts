import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useUrlText } from "@/components/ui/use-url-state";
import { JobSpec } from "@/lib/schemas/job-spec";
import { draftFor } from "./draft";

function readSaved(text: string): JobSpec | undefined {
  try {
    return JobSpec.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The user's choices so far. The URL keeps their last valid state, so they survive a reload. */
export function useDraft(): [JobSpec, (draft: JobSpec) => void] {
  const topic = useSearchParams().get("topic");
  const [saved, save] = useUrlText("spec");
  const [draft, setDraft] = useState(() => readSaved(saved) ?? draftFor(topic));

  function change(changed: JobSpec) {
    setDraft(changed);
    if (JobSpec.safeParse(changed).success) save(JSON.stringify(changed));
  }
  return [draft, change];
}
