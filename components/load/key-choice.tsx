import { KeyRound } from "lucide-react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Section, Toolbar } from "@/components/ui/page";
import { Chips } from "@/components/ui/toggles";
import { formatCount, plural } from "@/lib/format/numbers";
import type { KeyChoice as Key, Preview } from "@/lib/schemas/preview";
import { type SpecFields, unlessEmpty, withDestination } from "./change-spec";
import { describeOrigin } from "./sample-outcome";

function describeCollisions({ collisions, differing }: Key): string {
  if (collisions === 0) return "Unique in the sample.";
  const replaced = `${plural(collisions, "sampled row")} would be replaced`;
  if (differing === 0) return `${replaced}, but only by an identical one.`;
  if (differing === collisions) return `${replaced} by a different one.`;
  return `${replaced}, ${formatCount(differing)} by a different one.`;
}

/** What the key in effect does to the sample. A different row may be an update, or a loss. */
export function KeyCollisions({ choice }: { choice: Key }) {
  const { collisions, differing, example } = choice;
  if (collisions === 0) return null;
  return (
    <Banner tone={differing > 0 ? "warn" : "info"}>
      With this key, {describeCollisions(choice)}
      {example &&
        ` For example, ${describeOrigin(example.by)} replaces ${describeOrigin(example.replaced)}.`}
      {differing > 0 && " Unless these are updates, the key needs another column."}
    </Banner>
  );
}

/** No column chosen means the record's origin. */
export function KeyChoice({ preview, spec, onChange }: SpecFields & { preview: Preview }) {
  const chosen = spec.destination.key ?? [];
  const choose = (key: string[]) => onChange(withDestination(spec, { key: unlessEmpty(key) }));
  const candidates = preview.columns
    .filter(({ canBeKey, status }) => canBeKey && status !== "weir")
    .map(({ name }) => name);
  const suggestions = preview.suggestedKeys.filter(({ key }) => key.join() !== chosen.join());

  return (
    <Section
      title="Key"
      note={
        chosen.length === 0
          ? "The record's origin: no row replaces another. Or choose columns."
          : "A newer record with the same key replaces the row."
      }
      action={
        chosen.length > 0 && (
          <Button variant="ghost" onClick={() => choose([])}>
            Use the origin
          </Button>
        )
      }
    >
      <Chips
        label="Key columns"
        names={[...new Set([...candidates, ...chosen])]}
        chosen={chosen}
        onChange={choose}
      />
      <KeyCollisions choice={preview.key} />
      {suggestions.map((suggestion) => (
        <Toolbar key={suggestion.key.join()}>
          <Button icon={KeyRound} onClick={() => choose(suggestion.key)}>
            Use ({suggestion.key.join(", ")})
          </Button>
          <span className={suggestion.differing > 0 ? "text-warn" : "text-muted"}>
            {describeCollisions(suggestion)}
          </span>
        </Toolbar>
      ))}
    </Section>
  );
}
