import { type ComponentProps, type KeyboardEvent, useState } from "react";
import { TextField, TextInput } from "./field";

interface Committed {
  value: string;
  onCommit: (text: string) => void;
}

/** For text that means something else while half typed: it counts on Enter or on leaving the box. */
function useCommitted({ value, onCommit }: Committed) {
  const [typed, setTyped] = useState<string | null>(null);
  function commit() {
    if (typed !== null && typed !== value) onCommit(typed);
    setTyped(null);
  }
  return {
    value: typed ?? value,
    onChange: (event: { target: HTMLInputElement }) => setTyped(event.target.value),
    onBlur: commit,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key === "Escape") setTyped(null);
      if (event.key !== "Enter") return;
      event.preventDefault();
      commit();
    },
  };
}

export function CommittedInput({
  value,
  onCommit,
  ...props
}: Committed & { "aria-label": string }) {
  return <TextInput {...props} {...useCommitted({ value, onCommit })} />;
}

export function CommittedField({
  value,
  onCommit,
  ...props
}: Committed & Omit<ComponentProps<typeof TextField>, "value">) {
  return <TextField {...props} {...useCommitted({ value, onCommit })} />;
}
