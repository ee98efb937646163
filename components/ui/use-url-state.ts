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
  const timer = useRef<number>(undefined);

  // Follows links and the Back button, but not the echo of what was typed.
  useEffect(() => {
    if (inUrl !== written.current) setText(inUrl);
    written.current = inUrl;
  }, [inUrl]);
  useEffect(() => () => window.clearTimeout(timer.current), []);

  function change(typed: string) {
    setText(typed);
    window.clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      const fits = new URLSearchParams({ typed }).toString().length <= LONGEST_ENCODED_TEXT;
      written.current = fits ? typed : "";
      changeUrl({ [name]: written.current || null });
    }, WRITE_AFTER_MS);
  }

  return [text, change];
}
