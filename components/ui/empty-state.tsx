import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export function EmptyState({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-col items-center rounded-lg border border-line-strong border-dashed px-6 py-14 text-center">
      <div className="mb-3 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-4.5" />
      </div>
      <h2 className="font-semibold">{title}</h2>
      {children && (
        <p className="wrap-anywhere mt-1 max-w-md text-balance text-muted">{children}</p>
      )}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
