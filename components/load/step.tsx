import type { ReactNode } from "react";
import { StepMark } from "@/components/ui/step-mark";

/** One numbered part of the flow. Without children it is a step still to come. */
export function Step({
  number,
  title,
  isDone = false,
  children,
}: {
  number: number;
  title: string;
  isDone?: boolean;
  children?: ReactNode;
}) {
  return (
    <li className="group grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 md:gap-x-4">
      <div className="flex flex-col items-center gap-1 pb-1">
        <StepMark number={number} isDone={isDone} isCurrent={Boolean(children)} />
        <div className="w-px flex-1 bg-line group-last:hidden" />
      </div>
      <section aria-label={title} className="flex flex-col gap-3 pb-7">
        <h2 className={`font-semibold text-[14px] leading-6 ${children ? "" : "text-faint"}`}>
          {title}
        </h2>
        {children}
      </section>
    </li>
  );
}
