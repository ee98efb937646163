import { useQuery } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { useState } from "react";
import { useJob } from "@/components/jobs/use-job";
import { Button } from "@/components/ui/button";
import { optionsOf, SelectField, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { QueryView } from "@/components/ui/query-view";
import { rowKeyQuery, type TraceStart } from "@/lib/queries/audit";
import { WHOLE_NUMBER } from "./range-form";

interface Props {
  asked: TraceStart | null;
  onTrace: (start: TraceStart) => void;
}

const IN_A_LINE = "flex flex-wrap items-center gap-x-4 gap-y-2";

const submit = (
  <Button type="submit" variant="primary" icon={Route}>
    Trace
  </Button>
);

export function RecordForm({ asked, onTrace }: Props) {
  const { topics } = useJob();
  const start = asked && "topic" in asked ? asked : null;
  const [topic, setTopic] = useState(start?.topic ?? topics[0] ?? "");
  const [partition, setPartition] = useState(start?.partition ?? "0");
  const [offset, setOffset] = useState(start?.offset ?? "");
  return (
    <Form className={IN_A_LINE} onSubmit={() => onTrace({ topic, partition, offset })}>
      <SelectField
        label="Topic"
        inline
        className="max-w-72"
        options={optionsOf(topics)}
        value={topic}
        onChange={setTopic}
      />
      <TextField
        label="Partition"
        inline
        required
        className="w-32"
        {...WHOLE_NUMBER}
        value={partition}
        onChange={(event) => setPartition(event.target.value)}
      />
      <TextField
        label="Offset"
        inline
        required
        className="w-44"
        {...WHOLE_NUMBER}
        value={offset}
        onChange={(event) => setOffset(event.target.value)}
      />
      {submit}
    </Form>
  );
}

function valuesIn(asked: TraceStart | null): Map<string, string> {
  try {
    const entries = Object.entries(JSON.parse(asked && "key" in asked ? asked.key : "{}"));
    return new Map(entries.map(([name, value]) => [name, String(value)]));
  } catch {
    return new Map(); // The server says what is wrong with it.
  }
}

export function RowForm({ asked, onTrace }: Props) {
  const query = useQuery(rowKeyQuery(useJob().name));
  const [values, setValues] = useState(() => valuesIn(asked));
  const keyOf = (names: string[]) =>
    JSON.stringify(Object.fromEntries(names.map((name) => [name, values.get(name) ?? ""])));
  return (
    <QueryView query={query} subject="the table's key">
      {(columns) => (
        <Form
          className={IN_A_LINE}
          onSubmit={() => onTrace({ key: keyOf(columns.map(({ name }) => name)) })}
        >
          {columns.map(({ name, type }) => (
            <TextField
              key={name}
              label={name}
              inline
              placeholder={type.toUpperCase()}
              value={values.get(name) ?? ""}
              onChange={(event) => setValues(new Map(values).set(name, event.target.value))}
            />
          ))}
          {submit}
        </Form>
      )}
    </QueryView>
  );
}
