import { Check, Copy } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { indentJson, type JsonToken } from "@/lib/format/json-text";
import { IconButton } from "./button";

const COLOURS: Record<JsonToken["kind"], string> = {
  name: "text-syntax-keyword",
  string: "text-syntax-string",
  literal: "text-syntax-number",
  punctuation: "text-faint",
};

/** Beyond this, an element for each token would stall the tab. */
const MOST_COLOURED_TOKENS = 10_000;

/** Text to read and copy. JSON is indented on screen, and copied as it came. */
export function CodeBlock({ text, isJson = false }: { text: string; isJson?: boolean }) {
  return (
    <div className="relative rounded-lg border bg-subtle">
      <pre className="code wrap-anywhere whitespace-pre-wrap py-2.5 pr-11 pl-3 leading-5">
        {isJson ? <IndentedJson json={text} /> : text}
      </pre>
      <CopyButton text={text} />
    </div>
  );
}

function IndentedJson({ json }: { json: string }) {
  const tokens = useMemo(() => indentJson(json), [json]);
  if (tokens.length > MOST_COLOURED_TOKENS) return tokens.map((token) => token.text).join("");
  return tokens.map((token, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a token has no identity but its place
    <span key={index} className={COLOURS[token.kind]}>
      {token.text}
    </span>
  ));
}

function CopyButton({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  const [canCopy, setCanCopy] = useState(false);
  // Browsers offer the clipboard only on HTTPS and on this machine, and prerendering has none.
  useEffect(() => setCanCopy(Boolean(navigator.clipboard)), []);
  useEffect(() => {
    if (!isCopied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [isCopied]);

  if (!canCopy) return null;
  return (
    <IconButton
      label={isCopied ? "Copied" : "Copy"}
      icon={isCopied ? Check : Copy}
      className="absolute top-1.25 right-1.25"
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
    />
  );
}
