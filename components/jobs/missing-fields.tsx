import { paths } from "@/components/shell/paths";
import { Banner } from "@/components/ui/banner";
import { ButtonLink } from "@/components/ui/button";
import { plural } from "@/lib/format/numbers";
import type { Job } from "@/lib/schemas/jobs";

const MOST_FIELDS_NAMED = 8;

/** Fields that records used to have and now lack, or nothing. */
export function MissingFields({ job: { name, missingFields } }: { job: Job }) {
  if (missingFields.length === 0) return null;
  const named = missingFields.slice(0, MOST_FIELDS_NAMED).map((field) => `\`${field}\``);
  const unnamed = missingFields.length - named.length;
  const fields = `${named.join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}`;
  return (
    <Banner
      tone="warn"
      title={`${plural(missingFields.length, "field")} went missing.`}
      action={<ButtonLink href={paths.job(name, "timeline")}>See when</ButtonLink>}
    >
      {`Recent records lack ${fields}. Check whether the producer has changed.`}
    </Banner>
  );
}
