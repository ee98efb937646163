import { useSearchParams } from "next/navigation";
import { useEffect, useRef, useState } from "react";

type UrlChanges = Record<string, string | string[] | null>;

/** Changes the query string without a request or a history entry. Null removes a parameter. */
export function changeUrl(changes: UrlChanges): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    url.searchParams.delete(name);
    for (const item of [value ?? []].flat()) url.searchParams.append(name, item);
  }
  window.history.replaceState(null, "", url);
}

/** Browsers limit how often a page may change its URL. */
const WRITE_AFTER_MS = 200;

/** Servers refuse a request whose URL is much longer, and so would refuse a reload. */
const LONGEST_ENCODED_TEXT = 6_000;

/** Typed text that lives in the URL. */
export function useUrlText(name: string): [string, (text: string) => void] {
  const inUrl = useSearchParams().get(name) ?? "";
  const [text, setText] = useState(inUrl);
  const written = useRef(inUrl);
  /** Aborting it drops the write that is waiting. */
  const waiting = useRef<AbortController>(undefined);

  // Follows links and the Back button, but not the echo of what was typed.
  useEffect(() => {
    if (inUrl !== written.current) setText(inUrl);
    written.current = inUrl;
  }, [inUrl]);
  useEffect(() => () => waiting.current?.abort(), []);

  function change(typed: string) {
    setText(typed);
    waiting.current?.abort();
    const wait = new AbortController();
    waiting.current = wait;

    const write = () => {
      if (wait.signal.aborted) return;
      wait.abort();
      const fits = new URLSearchParams({ typed }).toString().length <= LONGEST_ENCODED_TEXT;
      written.current = fits ? typed : "";
      changeUrl({ [name]: written.current || null });
    };
    window.setTimeout(write, WRITE_AFTER_MS);
    // At once before anything that may leave the page: a later write would cancel the navigation.
    for (const event of ["click", "submit"]) {
      window.addEventListener(event, write, { capture: true, signal: wait.signal });
    }
  }

  return [text, change];
}
