import { clsx } from "clsx";
import { Search } from "lucide-react";
import { useEffect, useRef } from "react";
import { CONTROL } from "./field";

/** A page's search box. Pressing `/` anywhere else focuses it. */
export function FilterInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (value: string) => void;
}) {
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      const isBusyElsewhere =
        event.target instanceof Element &&
        event.target.closest("input, select, [contenteditable], [role=dialog]");
      if (event.key !== "/" || isBusyElsewhere) return;
      event.preventDefault();
      input.current?.focus();
    }
    document.addEventListener("keydown", focusOnSlash);
    return () => document.removeEventListener("keydown", focusOnSlash);
  }, []);

  return (
    <div className="relative min-w-44 max-w-80 flex-1">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-faint" />
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className={clsx(CONTROL, "px-8")}
      />
      <kbd className="code pointer-events-none absolute top-1.5 right-1.5 rounded border px-1 text-faint leading-4">
        /
      </kbd>
    </div>
  );
}

export const matchesFilter = (filter: string, ...texts: string[]) =>
  texts.some((text) => text.toLowerCase().includes(filter.trim().toLowerCase()));
