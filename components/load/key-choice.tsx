import { KeyRound } from "lucide-react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Section, Toolbar } from "@/components/ui/page";
import { Chips } from "@/components/ui/toggles";
import { plural } from "@/lib/format/numbers";
import type { TableProposal } from "@/lib/schemas/tables";

/** No column chosen means the record's origin. */
export function KeyChoice({
  proposal: { columns, suggestedKey, keyCollisions },
  chosen,
  onChange,
}: {
  proposal: TableProposal;
  chosen: string[];
  onChange: (key: string[]) => void;
}) {
  const candidates = columns.filter(({ canBeKey, field }) => canBeKey && field !== null);
  const isByOrigin = chosen.length === 0;
  return (
    <Section
      title="Key"
      note={
        isByOrigin
          ? "The record's origin: every record becomes its own row. Or choose columns."
          : "A newer record with the same key replaces the row."
      }
    >
      <Toolbar>
        <Chips
          label="Key columns"
          names={candidates.map(({ name }) => name)}
          chosen={chosen}
          onChange={onChange}
        />
        {suggestedKey && suggestedKey.join() !== chosen.join() && (
          <Button
            icon={KeyRound}
            title="These columns are unique in the sample."
            onClick={() => onChange(suggestedKey)}
          >
            Use ({suggestedKey.join(", ")})
          </Button>
        )}
        {!isByOrigin && (
          <Button variant="ghost" onClick={() => onChange([])}>
            Use the origin
          </Button>
        )}
      </Toolbar>
      {keyCollisions > 0 && (
        <Banner tone="warn">
          With this key, {plural(keyCollisions, "sampled record")} would be replaced by another.
        </Banner>
      )}
    </Section>
  );
}
