import { clsx } from "clsx";
import { Check } from "lucide-react";

export function StepMark({
  number,
  isDone,
  isCurrent,
}: {
  number: number;
  isDone: boolean;
  isCurrent: boolean;
}) {
  const pending = isCurrent ? "border-accent text-accent" : "border-line-strong text-faint";
  return (
    <span
      className={clsx(
        "grid size-6 shrink-0 place-items-center rounded-full border font-semibold text-xs",
        isDone ? "border-accent bg-accent text-on-accent" : pending,
      )}
    >
      {isDone ? <Check role="img" aria-label="Done" strokeWidth={3} /> : number}
    </span>
  );
}
