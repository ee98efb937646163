export interface JsonToken {
  kind: "name" | "string" | "literal" | "punctuation";
  text: string;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Past this depth lines stop moving right, or a deep document would grow with its square. */
const DEEPEST_INDENT = 32;

/**
 * Indents valid JSON by changing only its white space. Parsing it would turn 48.0 into 48,
 * round long integers and drop repeated names.
 */
export function indentJson(json: string): JsonToken[] {
  const pieces = json.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;

  return pieces.map((piece, index): JsonToken => {
    switch (piece) {
      case "{":
      case "[":
        depth += 1;
        return { kind: "punctuation", text: piece + newLine() };
      case "}":
      case "]":
        depth = Math.max(0, depth - 1);
        return { kind: "punctuation", text: newLine() + piece };
      case ",":
        return { kind: "punctuation", text: piece + newLine() };
      case ":":
        return { kind: "punctuation", text: ": " };
    }
    if (piece.startsWith('"')) {
      return { kind: pieces[index + 1] === ":" ? "name" : "string", text: piece };
    }
    const isEmptyContainer = piece.startsWith("{") || piece.startsWith("[");
    return isEmptyContainer
      ? { kind: "punctuation", text: piece.replace(/\s/g, "") }
      : { kind: "literal", text: piece };
  });
}
