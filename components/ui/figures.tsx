import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tones";

/** A strip of headline numbers, which wraps at narrow widths. */
export function Figures({ children }: { children: ReactNode }) {
  return (
    <div className="overflow-hidden rounded-lg border">
      <div className="-mt-px -ml-px flex flex-wrap">{children}</div>
    </div>
  );
}

export function Figure({
  label,
  note,
  tone,
  children,
}: {
  label: string;
  note?: ReactNode;
  tone?: Tone;
  children: ReactNode;
}) {
  return (
    <figure aria-label={label} className="flex-1 basis-40 border-t border-l px-4 py-3">
      <figcaption className="font-medium text-muted text-xs">{label}</figcaption>
      <p
        className={clsx(
          "mt-1 whitespace-nowrap font-semibold text-[22px] tabular-nums leading-7 tracking-tight",
          tone && TONES[tone].text,
        )}
      >
        {children}
      </p>
      {note && (
        <div className="mt-0.5 whitespace-nowrap text-faint text-xs tabular-nums">{note}</div>
      )}
    </figure>
  );
}
