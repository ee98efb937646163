import Link from "next/link";
import { useRouter } from "next/navigation";
import { Badge } from "@/components/ui/badge";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Sentence } from "@/components/ui/sentence";
import { TONES } from "@/components/ui/tones";
import { formatCount } from "@/lib/format/numbers";
import type { Finding } from "@/lib/schemas/audit";
import { tracePath } from "./trace-path";

const KINDS = { missing: "Missing", different: "Different", unexplained: "Unexplained row" };
const DIFFERENCES_SHOWN = 4;

const columnsFor = (job: string): GridColumn<Finding>[] => [
  {
    header: "Finding",
    width: 150,
    cell: ({ kind }) => (
      <Badge tone="bad" icon={TONES.bad.icon}>
        {KINDS[kind]}
      </Badge>
    ),
  },
  {
    header: "Topic / partition / offset",
    width: 220,
    code: true,
    wraps: true,
    cell: ({ origin }) => (
      <Link prefetch={false} href={tracePath(job, origin)} className="text-accent hover:underline">
        {origin.topic} / {origin.partition} / {origin.offset}
      </Link>
    ),
  },
  {
    header: "What is wrong",
    width: 320,
    grows: true,
    wraps: true,
    cell: (finding) => <Fault finding={finding} />,
  },
];

function Fault({ finding: { message, key, differences } }: { finding: Finding }) {
  // The origin has a column of its own.
  const ownKey = key.filter(({ column }) => !/^kafka_(?!index)/.test(column));
  const more = differences.length - DIFFERENCES_SHOWN;
  return (
    <>
      <Sentence text={message} />{" "}
      <span className="code text-muted">
        {ownKey.map(({ column, value }) => `${column} = ${value}`).join(", ")}
      </span>
      {differences.slice(0, DIFFERENCES_SHOWN).map(({ column, expected, stored }) => (
        <p key={column} className="text-muted">
          <span className="code text-ink">{column}</span> is{" "}
          <span className="code text-bad">{stored}</span>, not{" "}
          <span className="code text-ink">{expected}</span>
        </p>
      ))}
      {more > 0 && <p className="text-muted">and {more} more in its trace</p>}
    </>
  );
}

export function Findings({
  job,
  findings,
  total,
}: {
  job: string;
  findings: Finding[];
  total: number;
}) {
  const router = useRouter();
  return (
    <DataGrid
      label="Findings"
      columns={columnsFor(job)}
      rows={findings}
      onOpen={({ origin }) => router.push(tracePath(job, origin))}
      footer={
        total > findings.length &&
        `The first ${formatCount(findings.length)} findings. The figures above count them all.`
      }
    />
  );
}
