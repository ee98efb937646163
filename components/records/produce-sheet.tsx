import { Send } from "lucide-react";
import { useMemo, useState } from "react";
import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { CodeEditor } from "@/components/ui/editor/code-editor";
import { NumberField, TextField } from "@/components/ui/field";
import { Form, FormActions } from "@/components/ui/form";
import { Segmented } from "@/components/ui/toggles";
import { plural } from "@/lib/format/numbers";
import { useProduceRecords } from "@/lib/queries/records";
import type { TopicSummary } from "@/lib/schemas/topics";
import { ProducedRecords } from "./produced-records";
import { splitValues } from "./split-values";

const VALUE_KINDS = [
  { value: "json", label: "JSON" },
  { value: "text", label: "Text" },
  { value: "tombstone", label: "Tombstone" },
] as const;

type ValueKind = (typeof VALUE_KINDS)[number]["value"];

const HINTS: Record<ValueKind, string> = {
  json: "One JSON document, or one on each line for several records. Sent exactly as typed.",
  text: "One record, sent as typed and not checked.",
  tombstone: "One record whose value is null. In a compacted topic it deletes its key.",
};

const EXAMPLE = '{"device_id":"alpha","ts":"2025-08-19T12:00:00Z","temperature":21.4}';

function valuesOf(kind: ValueKind, text: string) {
  if (kind === "json") return splitValues(text);
  return { values: [kind === "text" ? text : null] };
}

export function ProduceSheet({ topic, onClose }: { topic: TopicSummary; onClose: () => void }) {
  const production = useProduceRecords(topic.name);
  const [key, setKey] = useState("");
  const [partition, setPartition] = useState(Number.NaN);
  const [kind, setKind] = useState<ValueKind>("json");
  const [text, setText] = useState("");
  // Half-typed JSON is never valid, so a problem shows only once they try to send it.
  const [wasTried, setTried] = useState(false);
  const typed = useMemo(() => valuesOf(kind, text), [kind, text]);
  const count = "values" in typed ? typed.values.length : 1;

  function produce() {
    if (production.isPending || count === 0) return;
    setTried("problem" in typed);
    if ("problem" in typed) return production.reset();
    const shared = { key: key || null, partition: Number.isNaN(partition) ? undefined : partition };
    production.mutate({ records: typed.values.map((value) => ({ ...shared, value })) });
  }

  return (
    <Dialog title={`Produce to ${topic.name}`} place="side" onClose={onClose}>
      <Form onSubmit={produce}>
        <div className="grid grid-cols-[1fr_8rem] gap-4">
          <TextField
            label="Key"
            placeholder="None"
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <NumberField
            label="Partition"
            placeholder="Automatic"
            min={0}
            max={topic.partitions - 1}
            value={partition}
            onChange={setPartition}
          />
        </div>
        <div className="flex flex-col gap-1.5">
          <div className="flex items-center justify-between">
            <span className="font-medium">Value</span>
            <Segmented
              label="Kind of value"
              options={VALUE_KINDS}
              value={kind}
              onChange={setKind}
            />
          </div>
          {kind !== "tombstone" && (
            <CodeEditor
              label="Value"
              language={kind}
              heightClass="h-60"
              example={kind === "json" ? EXAMPLE : undefined}
              value={text}
              onChange={setText}
              onSubmit={produce}
            />
          )}
          <p className="text-muted text-xs">{HINTS[kind]}</p>
        </div>
        {wasTried && "problem" in typed && (
          <Banner tone="bad">{typed.problem} Fix it, or choose Text to send it as it is.</Banner>
        )}
        <ErrorBanner error={production.error} />
        <FormActions>
          <Button
            type="submit"
            variant="primary"
            icon={Send}
            busy={production.isPending}
            disabled={count === 0}
          >
            Produce {count > 1 ? plural(count, "record") : "record"}
          </Button>
        </FormActions>
      </Form>
      {production.data && <ProducedRecords records={production.data.records} />}
    </Dialog>
  );
}
