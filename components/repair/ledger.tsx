import { clsx } from "clsx";
import Link from "next/link";
import { paths } from "@/components/shell/paths";
import { Section } from "@/components/ui/page";
import { formatCount } from "@/lib/format/numbers";
import type { Counts, Job } from "@/lib/schemas/jobs";

const TERMS: { count: keyof Counts; sign?: string; label: string; note: string }[] = [
  { count: "read", label: "Read", note: "Records from Kafka" },
  { count: "written", sign: "=", label: "Written", note: "Reached the table" },
  { count: "replaced", sign: "+", label: "Replaced", note: "Gave way to a later one" },
  { count: "deadLetters", sign: "+", label: "Dead letters", note: "Set aside, with reasons" },
  { count: "skipped", sign: "+", label: "Skipped", note: "Make no row" },
];

/** Every record that the job has read, under exactly one heading. */
export function Ledger({ job: { name, counts } }: { job: Job }) {
  const note = counts ? "As committed with the position." : "Unknown while Kafka cannot be read.";
  return (
    <Section title="Ledger" note={note} framed>
      <div className="flex flex-wrap gap-x-6 gap-y-3">
        {TERMS.map(({ count, sign, label, note }) => {
          const needsRepair = count === "deadLetters" && Boolean(counts?.deadLetters);
          return (
            <div key={count} className="flex flex-auto items-center gap-6">
              {sign && <span className="text-[22px] text-faint">{sign}</span>}
              <figure aria-label={label}>
                <figcaption className="font-medium text-muted text-xs">{label}</figcaption>
                <p
                  className={clsx(
                    "font-semibold text-[22px] tabular-nums leading-7 tracking-tight",
                    needsRepair && "text-warn",
                  )}
                >
                  {formatCount(counts?.[count])}
                </p>
                <div className="text-faint text-xs">
                  {needsRepair ? (
                    <Link
                      href={paths.job(name, "dead-letters")}
                      className="text-accent hover:underline"
                    >
                      Fix and redrive
                    </Link>
                  ) : (
                    note
                  )}
                </div>
              </figure>
            </div>
          );
        })}
      </div>
    </Section>
  );
}
