import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

/** A screen: a header that stays in view with its status and actions, then the content. */
export function Page({
  title,
  parent,
  status,
  actions,
  tabs,
  children,
}: {
  title: ReactNode;
  parent?: { label: string; href: string };
  status?: ReactNode;
  actions?: ReactNode;
  tabs?: ReactNode;
  children: ReactNode;
}) {
  return (
    <>
      <header className="top-0 z-20 border-b bg-surface px-4 md:sticky md:px-6">
        <div className="flex min-h-13 flex-wrap items-center justify-between gap-x-4 gap-y-2 py-2.5">
          <div className="flex min-w-0 items-center gap-2 text-[14px]">
            {parent && (
              <>
                <Link href={parent.href} className="text-muted hover:text-ink">
                  {parent.label}
                </Link>
                <ChevronRight className="text-faint" />
              </>
            )}
            <h1 className="truncate font-semibold">{title}</h1>
            {status}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
        {tabs}
      </header>
      <div className="flex flex-col gap-4 p-4 md:px-6 md:py-5">{children}</div>
    </>
  );
}

export function Toolbar({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center gap-x-4 gap-y-2">{children}</div>;
}

/** A titled part of a screen. `framed` draws it as a card, for content with no border of its own. */
export function Section({
  title,
  note,
  action,
  framed = false,
  children,
}: {
  title: string;
  note?: ReactNode;
  action?: ReactNode;
  framed?: boolean;
  children: ReactNode;
}) {
  return (
    <section
      aria-label={title}
      className={clsx("flex min-w-0 flex-col gap-2", framed && "rounded-lg border px-4 py-3")}
    >
      <div className="flex flex-wrap items-center gap-x-2">
        <h2 className="font-semibold">{title}</h2>
        {note && <span className="text-muted text-xs">{note}</span>}
        {action && <div className="-my-1 ml-auto">{action}</div>}
      </div>
      {children}
    </section>
  );
}
