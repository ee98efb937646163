import { Layers, type LucideIcon, Regex, Table2 } from "lucide-react";
import Link from "next/link";
import { paths } from "@/components/shell/paths";

const MOST_TOPICS_NAMED = 3;

function EndLink({ icon: Icon, href, name }: { icon: LucideIcon; href: string; name: string }) {
  return (
    <Link
      href={href}
      prefetch={false}
      title={name}
      className="code flex h-7 min-w-0 items-center gap-2 rounded-md border bg-subtle px-2 hover:border-line-strong"
    >
      <Icon className="text-faint" />
      <span className="truncate">{name}</span>
    </Link>
  );
}

export function TopicLinks({ topics, pattern }: { topics: string[]; pattern?: string }) {
  const unnamed = topics.length - MOST_TOPICS_NAMED;
  return (
    <>
      {topics.slice(0, MOST_TOPICS_NAMED).map((topic) => (
        <EndLink key={topic} icon={Layers} href={paths.topic(topic)} name={topic} />
      ))}
      {unnamed > 0 && <span className="text-muted text-xs">and {unnamed} more</span>}
      {pattern !== undefined && <EndLink icon={Regex} href={paths.topics} name={pattern} />}
    </>
  );
}

export function TableLink({ table }: { table: string }) {
  return <EndLink icon={Table2} href={paths.table(table)} name={table} />;
}
