import { useState } from "react";
import { Button } from "@/components/ui/button";
import type { GridColumn } from "@/components/ui/data-grid";
import { TextField, TextInput } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Section, Toolbar } from "@/components/ui/page";
import { Segmented } from "@/components/ui/toggles";
import { localParts, zoneOf } from "@/lib/format/times";
import type { Move, PartitionPosition, Position } from "@/lib/schemas/repair";
import { PositionGrid } from "./position-grid";

export interface MoveChoices {
  position: Position;
  isBusy: boolean;
  onPreview: (move: Move) => void;
}

const ACTIONS = [
  { value: "rewind", label: "Rewind" },
  { value: "skip", label: "Skip" },
] as const;

const keyOf = ({ topic, partition }: PartitionPosition) => `${topic}/${partition}`;

function anHourAgo(): string {
  const { day, second } = localParts(Date.now() - 3_600_000);
  return `${day}T${second}`;
}

export function MoveForm({ position: { partitions }, isBusy, onPreview }: MoveChoices) {
  const [action, setAction] = useState<"rewind" | "skip">("rewind");
  const [target, setTarget] = useState<"edge" | "time" | "offsets">("edge");
  const [time, setTime] = useState(anHourAgo);
  const [typed, setTyped] = useState<Record<string, string>>({});

  const offsets = partitions.flatMap((place) => {
    const offset = typed[keyOf(place)]?.replace(/[\s,]/g, "");
    return offset ? { topic: place.topic, partition: place.partition, offset } : [];
  });
  function chosenMove(): Move {
    if (target === "time") return { action, to: { time: new Date(time).toISOString() } };
    if (target === "offsets") return { action, to: { offsets } };
    return action === "rewind" ? { action, to: "beginning" } : { action, to: "end" };
  }

  const targets = [
    { value: "edge", label: action === "rewind" ? "To the beginning" : "To the end" },
    { value: "time", label: "To a time" },
    { value: "offsets", label: "To offsets" },
  ] as const;
  const offsetColumn: GridColumn<PartitionPosition> = {
    header: "Next offset to read",
    width: 170,
    cell: (place) => (
      <div className="-my-1.25">
        <TextInput
          aria-label={`Offset in partition ${place.partition} of ${place.topic}`}
          inputMode="numeric"
          placeholder="Stays"
          value={typed[keyOf(place)] ?? ""}
          onChange={(event) => setTyped({ ...typed, [keyOf(place)]: event.target.value })}
        />
      </div>
    ),
  };

  return (
    <Form onSubmit={() => onPreview(chosenMove())}>
      <Section
        title="Move the position"
        note="Rewind to read records again, or skip to pass over them. You see the consequences first."
      >
        <Toolbar>
          <Segmented label="Direction" value={action} options={ACTIONS} onChange={setAction} />
          <Segmented label="Target" value={target} options={targets} onChange={setTarget} />
          {target === "time" && (
            <TextField
              label={`Record time (${zoneOf(Date.now())})`}
              inline
              type="datetime-local"
              step={1}
              max="9999-01-01T00:00:00"
              required
              value={time}
              onChange={(event) => setTime(event.target.value)}
            />
          )}
          <Button
            type="submit"
            variant="primary"
            busy={isBusy}
            disabled={(target === "offsets" ? offsets : partitions).length === 0}
          >
            Preview
          </Button>
        </Toolbar>
      </Section>
      <PositionGrid
        label="Positions"
        partitions={partitions}
        more={target === "offsets" ? [offsetColumn] : []}
      />
    </Form>
  );
}
