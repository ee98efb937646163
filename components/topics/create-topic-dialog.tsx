import { useState } from "react";
import { ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { NumberField, TextField } from "@/components/ui/field";
import { Form, FormActions } from "@/components/ui/form";
import { useCreateTopic } from "@/lib/queries/topics";

export function CreateTopicDialog({ onClose }: { onClose: () => void }) {
  const creation = useCreateTopic();
  const [name, setName] = useState("");
  const [partitions, setPartitions] = useState(1);
  const [replicas, setReplicas] = useState(Number.NaN);

  const create = () =>
    creation.mutate(
      { name: name.trim(), partitions, replicas: Number.isNaN(replicas) ? undefined : replicas },
      { onSuccess: onClose },
    );

  return (
    <Dialog title="New topic" onClose={onClose}>
      <Form onSubmit={create}>
        <TextField
          label="Name"
          hint="Letters, digits, dots, dashes and underscores."
          required
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <div className="grid grid-cols-2 gap-4">
          <NumberField
            label="Partitions"
            required
            min={1}
            value={partitions}
            onChange={setPartitions}
          />
          <NumberField
            label="Replicas"
            placeholder="Broker's default"
            min={1}
            value={replicas}
            onChange={setReplicas}
          />
        </div>
        <ErrorBanner error={creation.error} />
        <FormActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={creation.isPending}>
            Create topic
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  );
}
