import dynamic from "next/dynamic";
import type { EditorProps } from "./code-mirror";

// CodeMirror outweighs the rest of the console, so only screens with an editor load it.
const CodeMirror = dynamic(() => import("./code-mirror"), { ssr: false });

export function CodeEditor({
  heightClass = "min-h-36 max-h-96",
  ...props
}: EditorProps & { heightClass?: string }) {
  return (
    <div
      className={`flex min-w-0 overflow-hidden rounded-lg border border-line-strong bg-surface focus-within:border-accent focus-within:ring-1 focus-within:ring-accent ${heightClass}`}
    >
      <CodeMirror {...props} />
    </div>
  );
}
