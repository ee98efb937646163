import { Gauge, Layers, Server, SquareTerminal, Table2, Workflow } from "lucide-react";
import Image from "next/image";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { ConnectionStatus } from "./connection-status";
import { paths } from "./paths";
import { ThemeToggle } from "./theme-toggle";

const SCREENS = [
  { label: "Overview", href: paths.overview, icon: Gauge },
  { label: "Topics", href: paths.topics, icon: Layers },
  { label: "Jobs", href: paths.jobs, icon: Workflow },
  { label: "Tables", href: paths.tables, icon: Table2 },
  { label: "SQL", href: paths.sql, icon: SquareTerminal },
  { label: "Workers", href: paths.workers, icon: Server },
];

/** A column at the side, or at narrow widths a bar across the top. */
export function Sidebar() {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <aside className="flex shrink-0 flex-wrap items-center gap-2 p-3 md:w-52 md:flex-col md:flex-nowrap md:items-stretch md:gap-3 md:pt-5.5">
      <Link
        href={paths.overview}
        className="mr-auto flex items-center gap-2 rounded px-1.5 font-semibold text-[15px] tracking-tight"
      >
        <Image src="/favicon.svg" alt="" width={24} height={24} loading="eager" />
        Weir
      </Link>
      <nav
        aria-label="Screens"
        className="flex gap-0.5 max-md:order-last max-md:w-full max-md:overflow-x-auto md:mt-2 md:flex-1 md:flex-col"
      >
        {SCREENS.map(({ label, href, icon: Icon }) => (
          <Link
            key={href}
            href={href}
            aria-current={href === section ? "page" : undefined}
            className="group flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted -outline-offset-2 hover:bg-hover hover:text-ink aria-[current]:bg-ink/7 aria-[current]:text-ink"
          >
            <Icon className="size-4 group-aria-[current]:text-accent max-sm:hidden" />
            {label}
          </Link>
        ))}
      </nav>
      <ConnectionStatus />
      <ThemeToggle />
    </aside>
  );
}
