import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

/** On a phone the tabs scroll sideways. */
function bringIntoView(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Tabs that are links, so that each has a URL. */
export function LinkTabs({ tabs }: { tabs: { label: string; href: string; badge?: ReactNode }[] }) {
  const pathname = usePathname();
  return (
    <nav aria-label="Tabs" className="-mb-px flex gap-5 overflow-x-auto">
      {tabs.map(({ label, href, badge }) => (
        <Link
          key={href}
          href={href}
          ref={href === pathname ? bringIntoView : undefined}
          aria-current={href === pathname ? "page" : undefined}
          className="flex items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 pt-0.5 pb-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {label}
          {badge}
        </Link>
      ))}
    </nav>
  );
}
