import type { UseMutationResult } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ErrorBanner } from "./banner";
import { Button, IconButton } from "./button";
import { Dialog } from "./dialog";
import { TextField } from "./field";
import { Form, FormActions } from "./form";

/** Asks before deleting. `children` says what is lost and what is kept. */
export function DeleteButton({
  noun,
  name,
  losesData = false,
  deletion,
  onDeleted,
  children,
}: {
  noun: string;
  name: string;
  /** The name must then be typed. */
  losesData?: boolean;
  deletion: UseMutationResult<unknown, Error, void>;
  onDeleted: () => void;
  children: ReactNode;
}) {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useState("");

  function close() {
    setOpen(false);
    setTyped("");
    deletion.reset();
  }

  return (
    <>
      <IconButton
        label={`Delete ${noun}`}
        icon={Trash2}
        variant="secondary"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Dialog title={`Delete ${noun} ${name}?`} onClose={close}>
          <Form onSubmit={() => deletion.mutate(undefined, { onSuccess: onDeleted })}>
            {children}
            {losesData && (
              <TextField
                label={`Type the ${noun}'s name to confirm`}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            )}
            <ErrorBanner error={deletion.error} />
            <FormActions>
              <Button onClick={close}>Cancel</Button>
              <Button
                type="submit"
                variant="danger"
                busy={deletion.isPending || deletion.isSuccess}
                disabled={losesData && typed !== name}
              >
                Delete {noun}
              </Button>
            </FormActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
