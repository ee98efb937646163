import { clsx } from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { IconButton } from "./button";

const PLACES = {
  centre:
    "inset-x-4 top-[14dvh] mx-auto max-h-[80dvh] max-w-md rounded-xl border motion-safe:animate-appear",
  side: "inset-y-0 right-0 w-full max-w-xl border-l motion-safe:animate-slide-in",
};

/** Open for as long as it is rendered. At the `side` it is a sheet that keeps the page in view. */
export function Dialog({
  title,
  place = "centre",
  onClose,
  children,
}: {
  title: string;
  place?: keyof typeof PLACES;
  onClose: () => void;
  children: ReactNode;
}) {
  const content = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => document.activeElement);

  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim motion-safe:animate-appear" />
        <Radix.Content
          ref={content}
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (content.current?.querySelector("input") ?? content.current)?.focus();
          }}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx(
            "fixed z-50 flex flex-col bg-raised shadow-2xl outline-none",
            PLACES[place],
          )}
        >
          <div className="flex h-13 shrink-0 items-center justify-between gap-2 border-b pr-3 pl-5">
            <Radix.Title className="truncate font-semibold text-[14px]">{title}</Radix.Title>
            <IconButton label="Close" icon={X} onClick={onClose} />
          </div>
          <div className="flex flex-col gap-5 overflow-y-auto p-5">{children}</div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
