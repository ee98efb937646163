import { Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { NumberField, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Segmented } from "@/components/ui/toggles";
import type { PrintQuery } from "@/lib/schemas/records";

/** The API sends more, but a tab has to hold them all. */
export const MOST_RECORDS_SHOWN = 100_000;

const STARTS = [
  { value: "beginning", label: "From beginning" },
  { value: "newest", label: "Newest" },
] as const;

export function PrintForm({
  asked,
  onPrint,
  onStop,
}: {
  asked: PrintQuery;
  onPrint: (query: PrintQuery) => void;
  /** Given while a read is under way. */
  onStop?: () => void;
}) {
  const [limit, setLimit] = useState(asked.limit);
  const [contains, setContains] = useState(asked.contains ?? "");
  useEffect(() => setLimit(asked.limit), [asked.limit]);
  useEffect(() => setContains(asked.contains ?? ""), [asked.contains]);

  const print = (from: PrintQuery["from"]) =>
    onPrint({ from, limit: limit || asked.limit, contains: contains || undefined });

  return (
    <Form
      onSubmit={() => print(asked.from)}
      className="flex flex-wrap items-center gap-x-4 gap-y-2"
    >
      <Segmented label="Start" options={STARTS} value={asked.from} onChange={print} />
      <NumberField
        label="Limit"
        inline
        className="w-32"
        required
        min={1}
        max={MOST_RECORDS_SHOWN}
        value={limit}
        onChange={setLimit}
      />
      <TextField
        label="Contains"
        inline
        className="min-w-56 max-w-md flex-1"
        placeholder="Text in the key, value or a header"
        value={contains}
        onChange={(event) => setContains(event.target.value)}
      />
      <div className="flex gap-2">
        <Button type="submit" icon={Play}>
          Print
        </Button>
        {onStop && (
          <Button icon={Square} onClick={onStop}>
            Stop
          </Button>
        )}
      </div>
    </Form>
  );
}
