import { clsx } from "clsx";
import { useMemo } from "react";
import { diffSpecs } from "@/lib/job-files/spec-diff";
import type { JobSpec } from "@/lib/schemas/job-spec";

const LOOKS: Record<string, string> = { "+": "bg-good/12", "-": "bg-bad/12", " ": "text-muted" };

export function SpecDiff({ before, after }: { before: JobSpec | null; after: JobSpec }) {
  const parts = useMemo(() => diffSpecs(before, after), [before, after]);
  if (parts.length === 0) return <p className="text-muted">No difference.</p>;
  return (
    <div className="code divide-y divide-dashed overflow-hidden rounded-lg border bg-subtle leading-5">
      {parts.map((lines, part) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
        <div key={part} className="py-1.5">
          {lines.map((line, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: nor has a line
            <div key={index} className={clsx("flex gap-2 px-3", LOOKS[line.charAt(0)])}>
              <span className="w-2 shrink-0 select-none">{line.charAt(0)}</span>
              <span className="wrap-anywhere whitespace-pre-wrap">{line.slice(1)}</span>
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
