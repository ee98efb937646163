import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { Button, IconButton } from "@/components/ui/button";
import { TextInput } from "@/components/ui/field";
import { Sentence } from "@/components/ui/sentence";
import type { Transform } from "@/lib/schemas/job-source";
import { isUnfinished, transformAt, withoutPlace } from "./problem-place";

const BLANKS: Record<string, Transform> = {
  Filter: { filter: "" },
  Rename: { rename: "", to: "" },
  Cast: { cast: "", to: "" },
  Compute: { compute: "", as: "" },
};

interface Box {
  key: string;
  /** The word before the box. */
  word: string;
  label: string;
  example: string;
}

function boxesOf(transform: Transform): Box[] {
  if ("filter" in transform) {
    return [{ key: "filter", word: "Keep if", label: "Condition", example: "status <> 'test'" }];
  }
  if ("rename" in transform) {
    return [
      { key: "rename", word: "Rename", label: "Field", example: "temp_c" },
      { key: "to", word: "to", label: "New name", example: "temperature" },
    ];
  }
  if ("cast" in transform) {
    return [
      { key: "cast", word: "Cast", label: "Field", example: "price" },
      { key: "to", word: "to", label: "Type", example: "DECIMAL(10, 2)" },
    ];
  }
  return [
    { key: "compute", word: "Compute", label: "New field", example: "total" },
    { key: "as", word: "as", label: "Expression", example: "price * quantity" },
  ];
}

/** An ordered list. An `error` that names one of the transforms is shown under it. */
export function TransformsEditor({
  value: transforms,
  onChange,
  error = null,
}: {
  value: Transform[];
  onChange: (transforms: Transform[]) => void;
  error?: Error | null;
}) {
  const failing = transformAt(error);
  const move = (transform: Transform, from: number, to: number) =>
    onChange(transforms.toSpliced(from, 1).toSpliced(to, 0, transform));

  return (
    <div className="flex flex-col gap-2">
      {transforms.map((transform, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a transform has no identity but its place
        <fieldset key={place} aria-label={`Transform ${place + 1}`} className="min-w-0">
          <div className="flex flex-wrap items-center gap-2">
            <Boxes transform={transform} onChange={(to) => onChange(transforms.with(place, to))} />
            <div className="flex">
              <IconButton
                label="Move up"
                icon={ArrowUp}
                disabled={place === 0}
                onClick={() => move(transform, place, place - 1)}
              />
              <IconButton
                label="Move down"
                icon={ArrowDown}
                disabled={place === transforms.length - 1}
                onClick={() => move(transform, place, place + 1)}
              />
              <IconButton
                label="Remove"
                icon={X}
                onClick={() => onChange(transforms.toSpliced(place, 1))}
              />
            </div>
          </div>
          {error && place === failing && !isUnfinished(transform) && (
            <p role="alert" className="mt-1.5 text-bad sm:ml-17">
              <Sentence text={withoutPlace(error)} />
            </p>
          )}
        </fieldset>
      ))}
      <div className="flex flex-wrap gap-2">
        {Object.entries(BLANKS).map(([name, blank]) => (
          <Button key={name} icon={Plus} onClick={() => onChange([...transforms, blank])}>
            {name}
          </Button>
        ))}
      </div>
    </div>
  );
}

function Boxes({
  transform,
  onChange,
}: {
  transform: Transform;
  onChange: (transform: Transform) => void;
}) {
  const texts: Record<string, string> = transform;
  return boxesOf(transform).map(({ key, word, label, example }, place) => (
    <div
      key={key}
      className={`flex min-w-0 basis-40 items-center gap-2 ${place === 0 ? "grow" : "grow-2"}`}
    >
      <span className={`shrink-0 text-muted ${place === 0 ? "w-15" : "w-4"}`}>{word}</span>
      <TextInput
        aria-label={label}
        placeholder={example}
        required
        value={texts[key]}
        onChange={(event) => onChange({ ...transform, [key]: event.target.value })}
      />
    </div>
  ));
}
