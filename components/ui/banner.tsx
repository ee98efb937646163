import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Sentence } from "./sentence";
import { TONES, type Tone } from "./tones";

export function Banner({
  tone,
  title,
  action,
  children,
}: {
  tone: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}) {
  const { icon: Icon, text, tint } = TONES[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2",
        tint,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2.5">
        <Icon className={clsx("mt-0.75", text)} />
        <div className="wrap-anywhere min-w-0 whitespace-pre-line">
          {title && <span className="font-semibold">{title} </span>}
          {typeof children === "string" ? <Sentence text={children} /> : children}
        </div>
      </div>
      {action}
    </div>
  );
}

/** The server's sentence about a failed action, or nothing. */
export function ErrorBanner({ error, action }: { error: Error | null; action?: ReactNode }) {
  if (!error) return null;
  return (
    <Banner tone="bad" action={action}>
      {error.message}
    </Banner>
  );
}
