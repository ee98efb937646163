import type { ReactNode } from "react";

/** A quoted value is matched only to be passed over: backticks in it are the user's own. */
const QUOTED_OR_NAME = /"[^"\\]*(?:\\.[^"\\]*)*"|`([^`\n]+)`/g;

/** One of the server's sentences, with its `names` set in monospace. */
export function Sentence({ text }: { text: string }) {
  const parts: ReactNode[] = [];
  let shownUpTo = 0;
  for (const { 0: whole, 1: name, index } of text.matchAll(QUOTED_OR_NAME)) {
    if (name === undefined) continue;
    parts.push(
      text.slice(shownUpTo, index),
      <code key={index} className="code rounded bg-hover px-1 py-px">
        {name}
      </code>,
    );
    shownUpTo = index + whole.length;
  }
  return [...parts, text.slice(shownUpTo)];
}
