import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

export function Disclosure({
  title,
  open,
  startsOpen = false,
  children,
}: {
  title: string;
  open?: boolean;
  /** Counts only at first, so that it does not close under the user's hands. */
  startsOpen?: boolean;
  children: ReactNode;
}) {
  const [wasOpenAtFirst] = useState(startsOpen);
  return (
    <details open={open ?? wasOpenAtFirst} className="group">
      <summary className="flex w-fit list-none items-center gap-1 rounded font-medium text-muted hover:text-ink">
        <ChevronRight className="transition-transform group-open:rotate-90" />
        {title}
      </summary>
      <div className="pt-3">{children}</div>
    </details>
  );
}
